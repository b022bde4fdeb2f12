import type { DebugProtocol } from '@vscode/debugprotocol';
import { lineOf } from '../core/step';
import { bind, type Wanted } from './breakpoints';
import type { Breakpoint, Replay } from './replay';
import type { SourceList } from './sources';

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
