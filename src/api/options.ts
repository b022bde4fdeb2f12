/** The options of the public functions. */
import type { BuiltinOptions } from '../bench/options';
import type { BenchOptions as SuiteOptions } from '../bench/runner/bench';
import type { CheckOptions as MeasureOptions, Watchers } from '../check/check';
import type { FindOptions } from '../check/offers/find';
import type { Sizes } from '../core/sizes';
import type { Shake } from '../core/variant';
import type { Asker } from '../predict/asker';
import type { ModelOptions as AskingOptions } from '../predict/model-options';
import type { ChangesWatchers } from '../review/changes/spec';
import type { OptimizeOptions as TryingOptions } from '../review/model/candidates';
import type { ReviewOptions as CompareOptions } from '../review/spec';

/** A reply that was given elsewhere, such as in a chat window, with a name to show for it. */
export interface SuppliedReply {
  model: string;
  reply: string;
}

export interface ModelOptions extends AskingOptions {
  /** Names as `--model` takes them, such as `baseline` or `openai:gpt-4o-mini`, and replies. */
  models?: readonly (string | SuppliedReply | Asker)[];
}

export interface PredictOptions extends ModelOptions, Watchers {
  /** Ask directly, or for a chain of thought. */
  prompt?: 'direct' | 'cot';
}

export interface CheckOptions
  extends PredictOptions, Omit<MeasureOptions, 'schedule' | 'crossCheck'> {
  /** Also records the variables at each step, for the debugger. */
  values?: boolean;
  /** First makes the call's inputs larger, as `enlarge` does. */
  larger?: boolean;
}

export type { FindOptions };
export type EnlargeOptions = Omit<FindOptions, 'run' | 'tests'>;

/** A study needs a model. It measures only the trace, whatever `only` says. */
export interface StudyOptions extends Omit<CheckOptions, 'values' | 'larger'> {
  models: NonNullable<ModelOptions['models']>;
}

export interface CliffOptions extends StudyOptions {
  /** The variable that holds the size, `n` by default. With no `values`, they are searched for. */
  sizes?: Partial<Sizes>;
  /** The most sizes that a search asks each model about. */
  requests?: number;
}

export interface ShakeOptions extends StudyOptions {
  seed?: number;
  /** The changes to make. By default, all. */
  shakes?: readonly Shake[];
}

export type { RecordOptions } from '../bench/record/record';

export interface ReviewOptions extends ModelOptions, Omit<CompareOptions, 'askers'> {}

export interface ChangesOptions extends ReviewOptions, ChangesWatchers {}

export interface OptimizeOptions extends ModelOptions, TryingOptions {
  models: NonNullable<ModelOptions['models']>;
}

export interface BenchOptions extends ModelOptions, SuiteOptions, BuiltinOptions {}
