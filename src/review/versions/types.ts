import type { Note } from '../../core/actual';
import type { Project } from '../../languages/target';
import type { Both } from '../format';
import type { Shared } from './shared';

/** A file whose text the two versions may not share. */
export interface FilePair {
  /** Relative to the root. */
  file: Both<string>;
  text: Both<string>;
}

/** A function of the new version. */
export interface Watched {
  /** Relative to the root. */
  file: string;
  name: string;
  lines: { start: number; end: number }[];
}

export interface Versions {
  projects: Both<Project>;
  labels: Both<string>;
  /** The file under review first. */
  pairs: FilePair[];
  /** Source files that the original should not have, and can still load. */
  added: string[];
  /** What the two versions share, though the user's two differ in it. */
  notes: Note[];
  /** The functions that a review must name if it does not run them. */
  watched?: Watched[];
  /** The other changed functions get reviews of their own, so their examples and tests stay out. */
  isFocused?: boolean;
  /** Only whether a known input still differs is wanted, so it is not shrunk and gets no test. */
  isReplay?: boolean;
  shared?: Shared;
}
