import type { Note } from '../../core/actual';
import type { Case, Input, Origin } from '../format';

export interface Seed {
  input: Input;
  origin: Origin;
}

/** What a review starts from. */
export interface Seeds {
  /** What is timed. Its calls are the given inputs. */
  cases: Pick<Case, 'setup' | 'call' | 'test' | 'size' | 'script' | 'found'>[];
  /** Examples in the documentation, and calls that stand in tests. */
  found: Seed[];
  /** Tests to run in both versions, the given ones first. */
  tests: string[];
  notes?: Note[];
}
