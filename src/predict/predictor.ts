import type { Answer } from '../core/prediction';
import type { Run } from '../core/run';

export interface PredictContext {
  signal?: AbortSignal;
  /** A few words on how far the answer is, such as "thinking, 1,200 characters". */
  onProgress?: (status: string) => void;
  /** The endpoint answered 429, and this request now waits that long. Others should too. */
  onRateLimit?: (seconds: number) => void;
}

/** Anything that answers a run's question: a model, a supplied reply, `baseline`. */
export interface Predictor {
  readonly model: string;
  /** It computes on this machine, so a call that is timed meanwhile would look slower. */
  readonly sharesMachine?: boolean;
  /** Its answer is already here, or is worked out with no model. */
  readonly asksNoModel?: boolean;
  /**
   * `run` has its trace and question, so a predictor must take care to use only what a model may
   * know. A failure is an answer with `error`; this rejects only when the signal aborts.
   */
  predict(run: Run, context: PredictContext): Promise<Answer>;
}
