/** Has a model try faster versions, each knowing what came of the ones before. */
import { check } from '../../check/check';
import { InputError } from '../../core/errors';
import type { Run } from '../../core/run';
import { badCallIn } from '../../core/unreached';
import { MEASUREMENTS } from '../../core/vocabulary';
import { askingOnce } from '../../observe/repeats';
import { isModel, requireReply, type Asker, type ModelAsker } from '../../predict/asker';
import { maskSecrets } from '../../predict/secrets';
import { entriesOf } from '../entries';
import type { Review } from '../format';
import { announcement, doubtOf } from '../report/words';
import { review } from '../review';
import {
  USUAL_CANDIDATES,
  type Candidate,
  type Optimization,
  type OptimizeOptions,
  type OptimizeSpec,
} from './candidates';
import { withFeedback, type Tried } from './feedback';
import { readSuggestion, suggestionPrompt, type Suggestion } from './suggest';

/** The fastest that passed. One whose verdict has a caveat comes after all that have none. */
export function bestOf(candidates: readonly Candidate[]): number | null {
  const [best] = candidates
    .flatMap(({ outcome, review: one }, at) =>
      outcome === 'passed' ? { at, doubts: doubtOf(one!) ? 1 : 0, speedup: one!.speedup! } : [],
    )
    .sort((a, b) => a.doubts - b.doubts || b.speedup - a.speedup);
  return best?.at ?? null;
}

export function judged(candidate: Candidate, result: Review): Candidate {
  const { verdict } = result;
  const outcome =
    verdict === 'faster' ? 'passed' : verdict === 'behaviour-changed' ? verdict : 'not-faster';
  return { ...candidate, outcome, summary: announcement(result), review: result };
}

function candidateOf({ placed, author }: Suggestion, earlier: readonly Tried[]): Candidate {
  const rest = { review: null, author };
  if ('problem' in placed)
    return { ...rest, outcome: 'no-code', summary: placed.problem, text: null };
  const twin = earlier.findIndex(({ candidate }) => candidate.text === placed.text);
  return twin < 0
    ? { ...rest, ...placed, outcome: 'not-run', summary: 'It has not run.' }
    : {
        ...rest,
        ...placed,
        outcome: 'repeated',
        summary: `It is the same as version ${twin + 1}.`,
      };
}

/** `run` is the original, measured. Once there is a candidate, a failure or an abort only stops it. */
export async function tryCandidates(
  asker: ModelAsker,
  { run, name }: { run: Run; name: string },
  compare: (candidate: Candidate, index: number, say: (status: string) => void) => Promise<Review>,
  options: OptimizeOptions,
): Promise<Optimization> {
  const { candidates: count = USUAL_CANDIDATES, signal, confirmSend, confirmRun } = options;
  const first = await suggestionPrompt(run, name);
  const masked = await Promise.all(run.sources.map(({ text }) => maskSecrets(text)));
  const secrets = masked.flatMap((one) => [...one.secrets.values()]);
  const tried: Tried[] = [];
  const candidates = (): Candidate[] => tried.map(({ candidate }) => candidate);
  const ended = (stopped: string | null): Optimization => ({
    candidates: candidates(),
    best: bestOf(candidates()),
    stopped,
  });
  try {
    for (let index = 0; index < count; index++) {
      const say = (status: string): void =>
        options.onProgress?.(`Version ${index + 1} of ${count}: ${status}`);
      const outgoing = await withFeedback(first, tried, secrets);
      if (asker.address && (await confirmSend?.(outgoing, asker.address)) === false)
        return ended('Sending the code was declined.');
      const reply = await requireReply(asker, outgoing.text, { signal, onProgress: say });
      const suggestion = await readSuggestion({ model: asker.model, reply }, outgoing, run, name);
      const latest = { code: suggestion.code, candidate: candidateOf(suggestion, tried) };
      tried.push(latest);
      options.onCandidates?.(candidates());
      if (latest.candidate.outcome !== 'not-run') continue;

      const agreed = await confirmRun(latest.candidate.text!, index);
      signal?.throwIfAborted();
      if (!agreed) return ended(`Running version ${index + 1} was declined.`);
      latest.candidate = judged(latest.candidate, await compare(latest.candidate, index, say));
      options.onCandidates?.(candidates());
    }
    return ended(null);
  } catch (error) {
    if (tried.length > 0 && signal?.aborted) return ended('It was cancelled.');
    if (tried.length > 0 && error instanceof InputError) return ended(error.message);
    throw error;
  }
}

async function measured(spec: OptimizeSpec, options: OptimizeOptions): Promise<Run> {
  const run = await check(spec, [], {
    ...options,
    only: undefined,
    explain: false,
    checkpoints: false,
  });
  const { kind } = run.actual.outcome ?? {};
  if (kind === 'timeout' || kind === 'crashed')
    throw new InputError(
      'call-failed',
      `The call ${kind === 'timeout' ? 'timed out' : 'crashed'}, so there is no profile to go by.`,
      'Choose a smaller call.',
    );
  const mistake = badCallIn(run);
  if (mistake) throw mistake;
  return run;
}

export async function optimize(
  spec: OptimizeSpec,
  askers: readonly Asker[],
  options: OptimizeOptions,
): Promise<Optimization> {
  const asker = askers.find(isModel);
  if (!asker)
    throw new InputError(
      'bad-model',
      'Suggesting an optimization needs a language model.',
      'Name one that can be asked, and not baseline or a reply.',
    );
  const run = await measured(spec, options);
  // Every version is made from this text, whatever becomes of the file meanwhile.
  const overrides = { [spec.file]: run.sources[0]!.text, ...spec.overrides };
  const reviewing = {
    ...options,
    only: [...new Set([...(options.only ?? MEASUREMENTS), 'time' as const])],
    confirmRepeat: options.confirmRepeat && askingOnce(options.confirmRepeat),
  };
  return tryCandidates(
    asker,
    { run, name: spec.function },
    ({ text, author }, index, onProgress) =>
      review(
        {
          ...spec,
          ...entriesOf(spec),
          overrides,
          newText: text!,
          newLabel: `version ${index + 1}`,
        },
        { ...reviewing, askers: author ? [author] : [], onProgress },
      ),
    options,
  );
}
