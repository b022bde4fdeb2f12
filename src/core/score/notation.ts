import type { CodeMap } from '../code-map';
import type { Notation } from '../judgement';
import { lastName } from '../scope';
import { lineOf, sourceOf, type Place } from '../step';
import type { Moment } from './moments';

/** Decides whether a predicted line that is not the next step is only a way of writing. */
export class NotationRules {
  /** For each line, the first asked step that ran it. */
  private readonly firstRun = new Map<Place, number>();
  private readonly functionsRun = new Set<unknown>();

  constructor(
    private readonly code: CodeMap,
    private readonly moments: readonly Moment[],
    private readonly inScope: (place: Place) => boolean,
    private readonly undercounted: readonly Place[] = [],
  ) {
    moments.forEach(({ next }, index) => {
      if (next === null || this.firstRun.has(next)) return;
      this.firstRun.set(next, index);
      this.functionsRun.add(code.owner(next));
    });
  }

  /** Whether `listed` names `step`, by its own line or by one that continues it. */
  names(listed: Place, step: Place | null): boolean {
    return listed === step || (step !== null && this.code.continued(listed) === step);
  }

  /** Notation wherever it stands. */
  always(listed: Place): Notation | null {
    const { code } = this;
    if (code.text(listed) === undefined) return null;
    if (code.isNotCode(listed)) return 'not-code';
    // The header of the target function lies just outside its scope, and is judged as a header.
    const first = code.entered(listed);
    // A function with no statement has no step, so a call of it can show only as its header.
    if (code.header(listed) && !first && code.owner(listed) === undefined) return 'function-header';
    if (first && this.inScope(first)) return null;
    return this.inScope(listed) ? null : 'outside-scope';
  }

  /** Notation just before the asked step `index`. `repeat`: the line before it was the same. */
  before(index: number, listed: Place, repeat: boolean): Notation | null {
    const moment = this.moments[index]!;
    const found = this.always(listed) ?? this.leadsInto(listed, moment.next, moment.entry);
    if (found) return found;
    const statement = this.code.continued(listed);
    const isRunning = (place: Place, again: boolean): boolean =>
      this.isRunning(place, moment, again) || this.runsLater(place, index);
    if (statement !== undefined && isRunning(statement, false)) return 'still-running';
    return isRunning(listed, repeat) ? 'still-running' : null;
  }

  /**
   * Whether `listed` can only start another call: it is the first line of the innermost running
   * function, and comes straight after a caller's line that calls that function.
   */
  callsAgain(index: number, listed: Place, previous: Place | null): boolean {
    const { code } = this;
    const { running, waiting } = this.moments[index]!;
    const isInnermost = running.at(-1) === listed && running.indexOf(listed) === running.length - 1;
    if (previous === null || previous === listed || !isInnermost) return false;
    if (!code.beginsFunction(listed) || waiting.includes(listed)) return false;
    const name = lastName(code.owner(listed)!.name);
    const caller = code.statements(code.continued(previous) ?? previous);
    return caller.some(({ calls }) => calls.includes(name));
  }

  /** A function's header before its first step, or a clause's keyword before a step in its block. */
  leadsInto(listed: Place, step: Place | null, entry: boolean): Notation | null {
    const { code } = this;
    const [header, clause] = [code.header(listed), code.clause(listed)];
    if (header && entry && code.within(listed, header, step) && code.entered(listed) === step)
      return 'function-header';
    return clause && code.within(listed, clause, step) ? 'clause-keyword' : null;
  }

  /** Whether the line twice in a row can only be one step: not two passes, and not two calls. */
  mayRepeat(place: Place): boolean {
    const { code } = this;
    const statements = code.statements(place);
    if (statements.some(({ inline }) => inline) || this.undercounted.includes(place)) return true;
    if (code.isOneLineLoop(place)) return false;
    if (!code.beginsFunction(place)) return true;
    const owner = code.owner(place)!;
    const ownName = lastName(owner.name);
    return (
      statements.every(({ kind, calls }) => kind === 'simple' && !calls.includes(ownName)) &&
      code.body(place, owner).at(-1)!.line > lineOf(place)
    );
  }

  private isRunning(place: Place, moment: Moment, repeat: boolean): boolean {
    const { code } = this;
    const frames = [moment.running, moment.callers];
    if (frames.some((stack) => stack.includes(place)) || this.isWaiting(place, moment)) {
      return !repeat || this.mayRepeat(place);
    }
    const block = code.statements(place).find(({ kind }) => kind === 'with');
    if (block === undefined) return false;
    return [...frames, moment.waiting].some((stack) =>
      stack.some((at) => code.within(place, block, at)),
    );
  }

  private isWaiting(place: Place, { waiting, running, sameFrame }: Moment): boolean {
    const { code } = this;
    if (!waiting.includes(place)) return false;
    const suspended = code.statements(place).some(({ suspends }) => suspends);
    // Between two steps of one frame, no other frame of that function can wake.
    const busy =
      sameFrame !== null &&
      running.includes(sameFrame) &&
      code.owner(sameFrame) === code.owner(place);
    return !(suspended && busy);
  }

  /** A stored lambda or generator expression runs, with no step, long after its statement. */
  private runsLater(place: Place, index: number): boolean {
    const { code } = this;
    const statement = code.statements(place).find(({ inline }) => inline === 'later');
    if (statement === undefined) return false;
    const parent = code.ancestors(place)[0];
    const takesBranch = parent && this.moments[index - 1]?.next === code.beside(place, parent.line);
    if (takesBranch) return false;
    const owner = code.owner(place);
    // Of all top levels, only a script's own takes steps.
    const madeBeforeCall = !this.functionsRun.has(owner) || (!owner && sourceOf(place) > 0);
    return madeBeforeCall || (this.firstRun.get(place) ?? Infinity) < index;
  }
}
