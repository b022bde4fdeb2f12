/** Where an answer disagrees with itself, whatever really happened. */
import { CodeMap, isLoop } from '../code-map';
import { formatCount, plural } from '../format';
import type { Contradiction } from '../judgement';
import { countsOf } from '../lists';
import type { Predicted } from '../prediction';
import type { Run } from '../run';
import { placeOfStep, stepAt, type Place, type Step } from '../step';
import { countsByStatement } from './counts';

const lineName = (step: Step): string => (typeof step === 'number' ? `line ${step}` : step);

/** The first for each figure. Only an answer with counts can have any. */
export function contradictionsIn(run: Run, predicted: Predicted): Contradiction[] {
  if (predicted.counts === null) return [];
  const code = new CodeMap(run.sources);
  const counts = countsByStatement(run, predicted.counts);
  /** Undefined for a line that is no step in scope, or that a cut reply did not come to. */
  const countAt = (place: Place): number | undefined => {
    const isCounted = countsByStatement(run, { [stepAt(place, run.sources)]: 0 }).has(place);
    return counts.get(place) ?? (isCounted && !predicted.countsCut ? 0 : undefined);
  };
  const mayOmitTests = (place: Place): boolean => code.statements(place).some(isLoop);
  const found: Contradiction[] = [];

  // A caller that is listed again is notation, so only lines that call nothing are sure steps.
  const places = (predicted.trace ?? []).flatMap((step) => placeOfStep(step, run.sources) ?? []);
  for (const [place, listed] of countsOf(places.filter((each, at) => each !== places[at - 1]))) {
    const count = countAt(place);
    const mayRepeat = code
      .statements(place)
      .some(
        ({ calls, inline, suspends, kind }) => calls[0] ?? inline ?? suspends ?? kind === 'with',
      );
    const isSure = count === 0 || !(mayRepeat || mayOmitTests(place));
    if (count === undefined || count >= listed || !isSure) continue;
    const text = `Its trace lists ${lineName(stepAt(place, run.sources))} ${plural(listed, 'time')}, but its counts give that line ${plural(count, 'step')} in all.`;
    found.push({ figure: 'counts', text });
    break;
  }

  for (const { id, line, visit, name } of run.question?.checkpoints ?? []) {
    const [place, said] = [placeOfStep(line, run.sources), predicted.checkpoints?.[id]];
    const count = place === null ? undefined : countAt(place);
    if (count === undefined || said === undefined) continue;
    const needed = visit === 'last' ? 1 : visit;
    // Its count of a loop may be without the last test.
    const mostVisits = count + Number(count > 0 && mayOmitTests(place!));
    // A null may be the variable's value, or say that it has none yet.
    const isDenied =
      said === null &&
      count >= needed &&
      run.actual.checkpoints?.some(
        (real) =>
          real.id === id && (real.state === 'unreached' || (real.value ?? 'null') !== 'null'),
      );
    if (said === null ? !isDenied : mostVisits >= needed) continue;
    const at = `${visit === 'last' ? 'the last visit' : `visit ${formatCount(visit)}`} to ${lineName(line)}`;
    const claim = said === null ? `It says that ${at} never comes` : `It gives ${name} at ${at}`;
    const text = `${claim}, but its counts give that line ${plural(count, 'step')}.`;
    found.push({ figure: 'checkpoints', text });
    break;
  }
  return found;
}
