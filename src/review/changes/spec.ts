import type { ReviewSpec } from '../spec';
import type { Changes, ReviewedFunction } from './format';

/** Which change to review. What it shares with `ReviewSpec` holds for each function. */
export interface ChangesSpec extends Omit<ReviewSpec, 'file' | 'newFile' | 'newText' | 'newLabel'> {
  /** Any folder in the repository. By default that of the first path, or else the current one. */
  repository?: string;
  /**
   * The original is the commit where the new version left this branch. By default, the repository's
   * main branch. `ref` names the original commit itself instead.
   */
  base?: string;
  /** The commit that holds the new version. By default, the working copy with `overrides`. */
  head?: string;
  /** Only the changes in these files and folders get a verdict. With `script`, the script. */
  paths?: string[];
}

/** A change that has no verdict yet. */
export type Waiting = Pick<ReviewedFunction, 'file' | 'name'>;

export interface ChangesWatchers {
  /** Before each function's review: the set so far, and those to come in their order. A verdict may yet change. */
  onUpdate?: (soFar: Changes, waiting: Waiting[]) => void;
}
