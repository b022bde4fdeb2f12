import type { Package } from '../prompts/packages';

interface Common {
  package: Package;
  /** Relative to the package's root. */
  file: string;
  /** As in the outline: `SortedList.count`. */
  function: string;
  /** Takes the function's place, with whatever it needs above it. */
  text: string;
  /** Runs before `call`. */
  setup?: string;
  /** What a reviewer would type. Both versions agree on it. It is all that a review is told. */
  call: string;
}

export interface Wrong extends Common {
  slip: string;
  /** A call on which the versions differ. */
  witness: string;
}

export interface Right extends Common {
  /** A call whose inputs are drawn from `draw`, as outcomes.py and outcomes.mjs define it. */
  sample: string;
}

export type Rewrite = Wrong | Right;
