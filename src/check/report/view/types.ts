/** What a run's widgets and slides are drawn from: text to show, small whatever the run's length. */
import type * as figures from '../../../core/figures';
import type { AlignedStep, AmountVerdict, CountedLine } from '../../../core/judgement';
import type { Judgement, TraceVerdict } from '../../../core/judgement';
import type { Prediction } from '../../../core/prediction';
import type { Listing, Spot } from '../../../document/listing';
import type { Mark, Prose } from '../../../document/words';
import type { CheckpointView } from './checkpoints';

export interface Reading {
  /** `absent`: not measured or not predicted, and `detail` says why if that is known. */
  state: 'value' | 'pending' | 'absent';
  text: string;
  code: boolean;
  detail: string | null;
  /** The value would mislead without `detail`, so even a tight view shows both. */
  qualified?: boolean;
  /** The value with no word before it: `4` for `line 4`, and `7` for `returned 7`. */
  bare?: string;
}

export type Verdict = (TraceVerdict | AmountVerdict)['verdict'] | Judgement['outcome'];

export interface Figure {
  id: figures.FigureId;
  /** In a sentence, and as a heading. */
  name: string;
  label: string;
  actual: Reading;
  /** Both null when there is no prediction. */
  predicted: Reading | null;
  verdict: Mark | null;
  /** The verdict's words after right or wrong: `at step 4`. */
  how: string | null;
  /** What `verdict` shows, to branch on. */
  state: Verdict | 'not-understood' | null;
  /** Why it was not judged, though it has both values. */
  unjudged: string | null;
}

export interface StepRow {
  /** `ran`: there is no predicted trace to compare with. */
  kind: AlignedStep['kind'] | 'ran';
  label: string;
  /** As a sentence names it: `line 4`. */
  name: string;
  /** Null for a step that is in none of the sources. */
  spot: Spot | null;
  /** Places in the two traces, from 1. */
  actual: number | null;
  predicted: number | null;
  /** What was forgiven. */
  note: string | null;
}

/** Rows `from` up to but not including `to`, which a reader may skip. */
export interface Fold {
  from: number;
  to: number;
  text: string;
}

export interface Steps {
  rows: StepRow[];
  folds: Fold[];
  /** The row of the first divergence. */
  divergence: number | null;
  /** Which steps these are, if they are not all of them. */
  caption: string | null;
}

export interface DivergenceView {
  /** `First divergence at step 4: wrong branch`. */
  title: string;
  prose: Prose;
  spot: Spot | null;
  rightByWrongPath: boolean;
}

export interface RankedItem {
  label: string;
  spot: Spot | null;
  /** A line's text. */
  code: string | null;
  /** Its measured place, from 1, with its share and amount. Null if it has none. */
  rank: number | null;
  share: number | null;
  amount: string | null;
  /** Its predicted place, from 1. */
  predictedRank: number | null;
}

export interface Ranking {
  id: figures.Ranking['id'];
  title: string;
  actual: RankedItem[];
  /** Why `actual` is empty. */
  missing: Reading | null;
  predicted: RankedItem[] | null;
  verdict: Mark | null;
  /** How good the predicted order is, from 0 to 1. */
  ndcg: number | null;
}

/** One prediction laid over the run, or the run alone. */
export interface Comparison {
  prediction: Prediction | undefined;
  /** Whose it is. */
  model: string | null;
  summary: string;
  figures: Figure[];
  divergence: DivergenceView | null;
  checkpoints: CheckpointView[];
  counts: CountedLine[];
  listings: Listing[];
  steps: Steps | null;
}

/** An amount, for a log axis. */
export interface Amounts {
  id: figures.Amount['id'];
  title: string;
  actual: number;
  steady: number | null;
  /** Nothing is judged when both sides are under this. */
  floor: number;
  predicted: { label: string; short: string; value: number; verdict: Mark }[];
  /** False when the gate let no prediction be judged, so that no margin applies. */
  judged: boolean;
  /** Where the true figure may lie, when that kept a prediction from being judged. */
  doubt: { from: number; to: number; text: string } | null;
}
