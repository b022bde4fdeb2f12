/** What the benchmark's page is drawn from: plain data. */
import type { Doc } from '../../document/blocks';
import type { Estimate } from '../figures/bootstrap';
import type { Amounts, CaseFacts, ErrorKind } from '../figures/result';
import type { Summary } from '../figures/summary';
import type { CurveName } from './curves';
import type { Amount, FigureId } from '../../core/figures';
import type { Shake } from '../../core/variant';

export interface AnswerRow extends Amounts<number> {
  /** An index into `summary.models`. */
  row: number;
  /** An index into the overlay's tabs. Null if there was no answer. */
  prediction: number | null;
  verdict: 'right' | ErrorKind | 'endpoint-failed' | 'not-asked' | 'not-scored' | 'not-judged';
  /** Why the trace was not judged. */
  reason?: string;
  byWrongPath?: true;
  /** Those of the counts, the checkpoints and the result that are wrong. */
  alsoWrong?: FigureId[];
  wrongAndSure?: true;
  /** The amounts that were predicted and not judged. */
  setAside?: Amount['id'][];
}

export interface CaseRow
  extends Amounts<number>, Pick<CaseFacts, 'id' | 'topic' | 'language' | 'steps' | 'callSteps'> {
  variant: Shake | null;
  call: string;
  /** The pack that holds its overlay, and its place there. Null past the page's size limit. */
  overlay: [pack: number, index: number] | null;
  answers: AnswerRow[];
}

/** A benchmark's folder, scored. */
export interface Benchmark {
  summary: Summary;
  /** Only a page shows these two. */
  cases?: CaseRow[];
  /** Each is a `Pack` of the cases' own reports, as JSON, gzipped, in base 64. */
  packs?: string[];
}

/** The page's larger widgets draw from the benchmark itself. */
export type BenchDoc = Doc & Required<Benchmark>;

/** Each `row` is an index into `summary.models`, as is the data of `name`. */
export interface BenchWidgets {
  name: number;
  term: { title: string; meaning: string };
  figure: { value: string; interval: string; basis: string; main: boolean };
  bar: { estimate: Estimate | null; row: number };
  slice: { estimate: Estimate | null; row: number };
  curve: CurveName;
  calibration: null;
  model: null;
  cases: null;
}

/** Overlays share a pack's `texts`: each one's `sources[].text` is an index into it, as digits. */
export interface Pack {
  texts: string[];
  views: Doc[];
}
