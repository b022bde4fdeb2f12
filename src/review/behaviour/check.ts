import type { Note } from '../../core/actual';
import type { Source } from '../../core/outline';
import type { Behaviour, Input, Side } from '../format';
import type { Examined } from './examiner';
import type { Seeds } from './seeds';

/** Compares what two versions do, and keeps what the rest of a review needs to know of that. */
export interface Check {
  /** The given calls, as far as they ran. */
  readonly given: readonly Examined[];
  /** By index into those, whether either version ran other lines when called again. */
  readonly remembers: ReadonlyMap<number, boolean>;
  /** Two runs of the original have been seen to differ. */
  readonly varies: boolean;
  readonly runtime: string | undefined;
  /** By file, the new version's lines that a valid input ran. */
  readonly reached: ReadonlyMap<string, ReadonlySet<number>>;
  /** The project's files that a version has loaded, by name. */
  loaded(side: Side): ReadonlyMap<string, Source>;
  /** `proposed` is called once what was given is known to run, and gives a model's inputs. */
  run(seeds: Seeds, proposed: () => Promise<Input[]>): Promise<Behaviour>;
  notes(): Note[];
}
