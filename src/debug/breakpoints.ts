import type { DebugProtocol } from '@vscode/debugprotocol';
import { InputError, messageOf } from '../core/errors';
import { lineOf, placeOf, type Place } from '../core/step';
import { whyNoVariables } from './narration';
import type { Breakpoint, Replay } from './replay';
import type { SourceList } from './sources';

type Wanted = DebugProtocol.SourceBreakpoint & { id: number };

/** A hit count is the line's nth visit since the call began, so it is the same in both directions. */
function hitTest(text = ''): (visit: number) => boolean {
  if (text.trim() === '') return () => true;
  const [, operator = '=', digits] = /^\s*(={1,3}|[<>]=?|%)?\s*(\d+)\s*$/.exec(text) ?? [];
  const count = Number(digits);
  if (digits === undefined || (operator === '%' && count === 0)) {
    throw new InputError(
      'bad-option',
      `"${text}" is not a hit count.`,
      'Give one such as 3, >= 3 or % 2.',
    );
  }
  if (operator === '%') return (visit) => visit > 0 && visit % count === 0;
  return (visit) => visit > 0 && operator.includes(visit < count ? '<' : visit > count ? '>' : '=');
}

/** The step that a line stands for: its statement's, or its function's first. */
export function stepPlace({ timeline }: Replay, source: number, line: number): Place {
  const { code } = timeline;
  const place = placeOf(source, line);
  if (timeline.places.includes(place)) return place;
  return code.entered(place) ?? code.continued(place) ?? place;
}

/** A breakpoint that can stop, or why this one never will. */
export function bind(
  replay: Replay,
  source: number,
  { id, line, hitCondition, condition }: Wanted,
): Breakpoint | { id: number; problem: string } {
  const { timeline, history } = replay;
  const place = stepPlace(replay, source, line);
  if (!timeline.places.includes(place)) {
    return { id, problem: `Line ${lineOf(place)} took no step in this run.` };
  }
  try {
    const isHit = hitTest(hitCondition);
    if (!condition?.trim()) return { id, place, stopsAt: (step) => isHit(timeline.visits[step]!) };
    if (!history) return { id, problem: 'A condition needs variables, and this run has none.' };
    const test = replay.readExpression(condition);
    const unrecorded = whyNoVariables(replay);
    const holds = (position: number): boolean | string => {
      const at = replay.recordedAt(position);
      try {
        return at ? test.isTrue(history.visibleAt(at.frame, at.step)) : unrecorded;
      } catch (error) {
        return messageOf(error);
      }
    };
    return { id, place, stopsAt: (step) => isHit(timeline.visits[step]!) && holds(step) };
  } catch (error) {
    return { id, problem: messageOf(error) };
  }
}

const NOT_A_SOURCE = 'This file took no step in the run, or has changed since.';

/** The client's breakpoints. They may come before there is a run, and outlive a restart. */
export class BreakpointList {
  private readonly files = new Map<string, { source: DebugProtocol.Source; wanted: Wanted[] }>();
  private nextId = 1;

  /** Replaces a file's breakpoints, and gives their ids. */
  set(source: DebugProtocol.Source, given: DebugProtocol.SourceBreakpoint[]): number[] {
    const wanted = given.map((breakpoint) => ({ ...breakpoint, id: this.nextId++ }));
    this.files.set(String(source.sourceReference || source.path), { source, wanted });
    return wanted.map(({ id }) => id);
  }

  /** Hands the replay those that can stop it, and says how each one stands. */
  apply(replay: Replay, sources: SourceList): DebugProtocol.Breakpoint[] {
    const active: Breakpoint[] = [];
    const states = [...this.files.values()].flatMap(({ source, wanted }) => {
      const index = sources.find(source);
      return wanted.map((one): DebugProtocol.Breakpoint => {
        const { id, line } = one;
        const bound = index < 0 ? { problem: NOT_A_SOURCE } : bind(replay, index, one);
        if ('problem' in bound) return { id, line, verified: false, message: bound.problem };
        active.push(bound);
        return { id, line: lineOf(bound.place), verified: true };
      });
    });
    replay.setBreakpoints(active);
    return states;
  }
}
