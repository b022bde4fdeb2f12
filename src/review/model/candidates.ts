/** What `optimize` takes and gives. */
import type { TargetSpec } from '../../languages/target';
import type { SuppliedAsker } from '../../predict/asker';
import type { Review } from '../format';
import type { ReviewOptions, ReviewSpec } from '../spec';

export const [USUAL_CANDIDATES, MOST_CANDIDATES] = [3, 10];

type Comparing =
  | 'ignoreFields'
  | 'observe'
  | 'tolerance'
  | 'seed'
  | 'searchInputs'
  | 'findTests'
  | 'accept'
  | 'budget';

/** With no call, test or script, a call is found and made large enough to time. */
export interface OptimizeSpec
  extends Omit<TargetSpec, 'realDatabase'>, Pick<ReviewSpec, Comparing> {
  function: string;
}

export interface OptimizeOptions extends Omit<ReviewOptions, 'askers'> {
  /** How many versions to ask for. */
  candidates?: number;
  /** Asked before each version runs, with the whole file's text. False ends the work. */
  confirmRun: (text: string, index: number) => Promise<boolean>;
  /** All of them so far, whenever one comes or is judged. */
  onCandidates?: (candidates: Candidate[]) => void;
}

export interface Candidate {
  /** Only one that `passed` is faster, with no difference found. */
  outcome: 'passed' | 'behaviour-changed' | 'not-faster' | 'no-code' | 'repeated' | 'not-run';
  /** The outcome and its reason, as a sentence. */
  summary: string;
  /** The whole file with the model's code in it. Null if the reply had none that can be placed. */
  text: string | null;
  review: Review | null;
  /** The reply with the model's own claim, which `review` takes as a model. */
  author: SuppliedAsker | null;
}

export interface Optimization {
  candidates: Candidate[];
  /** An index into `candidates`. Null if none passed. */
  best: number | null;
  /** Why it ended before the last candidate was judged, as a sentence. */
  stopped: string | null;
}
