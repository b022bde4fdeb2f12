import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../core/errors';
import { shuffled } from '../../core/random';
import { withScratchFolder } from '../../host/scratch';
import type { CallEntry } from '../../languages/project';
import type { MessagesOf, OptionsOf } from '../../languages/protocol';
import type { Project } from '../../languages/target';
import type { PassRunner } from '../../observe/pass-runner';
import { onBothSides, SIDES, type Both, type Side } from '../format';
import type { PairSamples } from './statistics';

const SLICE_SECONDS = 0.002;

type Turn = MessagesOf<'turns'>['turn'];

/** How many turns each version takes. */
export type Rounds = Record<Turn['mode'], number>;

/** What one pair of processes measured. A test's loading is not timed. */
export interface Pair extends Record<Turn['mode'], PairSamples> {
  loadSeconds: Both<number> | null;
}

/**
 * Starts a process for each version, and has the two take turns, so that whatever slows the
 * machine slows both alike. `leader` has the very first call; each later round's order is random.
 */
export async function timeInTurns(
  projects: Both<Project>,
  entries: Both<CallEntry>,
  { rounds, leader }: { rounds: Rounds; leader: Side },
  passes: PassRunner,
): Promise<Pair> {
  const { signal } = passes.options;
  const follower = leader === 'old' ? 'new' : 'old';
  const modes = (['first', 'steady'] as const).flatMap((mode) =>
    Array<Turn['mode']>(rounds[mode]).fill(mode),
  );
  const roundOf = (mode: Turn['mode'] | 'ready', sides: readonly Side[]) =>
    sides.map((side) => ({ side, mode }));
  // Neither is timed while the other is starting or ending.
  const schedule = [
    ...roundOf('ready', [leader, follower]),
    ...modes.flatMap((mode, at) =>
      roundOf(mode, at === 0 ? [leader, follower] : shuffled(SIDES, Math.random)),
    ),
    ...roundOf('ready', [follower, leader]),
  ];
  const failed = new AbortController();
  const taken: Both<Turn[]> = { old: [], new: [] };

  const run = async (side: Side, turnFile: string): Promise<void> => {
    const turns = schedule.flatMap((turn, number): OptionsOf<'turns'>['turns'] =>
      turn.side === side ? [[number, turn.mode]] : [],
    );
    const { ended, sent } = await passes.run(
      projects[side],
      {
        pass: 'turns',
        entry: entries[side],
        options: { turnFile, turns, sliceSeconds: SLICE_SECONDS },
      },
      {
        // It may wait through two of the other's turns.
        timeoutSeconds: 3 * passes.timeoutSeconds,
        signal: AbortSignal.any([failed.signal, ...(signal ? [signal] : [])]),
      },
    );
    taken[side] = sent.turn;
    if (ended === 'done' && taken[side].length === modes.length) return;
    const how = ended === 'timeout' ? 'ran out of time' : 'crashed';
    throw new InputError(
      'call-failed',
      `The ${side} version ${how} when the call was repeated.`,
      'Give a call that can run many times.',
    );
  };

  await withScratchFolder((dir) => {
    const turnFile = path.join(dir, 'turns');
    writeFileSync(turnFile, '');
    const start = (side: Side) =>
      run(side, turnFile).catch((error: unknown) => failed.abort(error));
    return Promise.all([start(leader), start(follower)]);
  });
  signal?.throwIfAborted();
  failed.signal.throwIfAborted();
  const samples = (mode: Turn['mode']): PairSamples =>
    onBothSides((side) =>
      taken[side].flatMap((turn) => (turn.mode === mode ? Math.max(turn.seconds, 1e-10) : [])),
    );
  const loadSeconds = onBothSides((side) => taken[side][0]!.loadSeconds);
  return { first: samples('first'), steady: samples('steady'), loadSeconds };
}
