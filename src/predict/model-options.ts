/** Apart from models.ts, so that the public types need neither Node's nor OpenAI's. */
import type { Sampling } from './sampling';

/** Its `Sampling` is for the models whose names do not give their own. */
export interface ModelOptions extends Sampling {
  /** An OpenAI-compatible endpoint for every model but `baseline` and `local:PATH`. Its key is `FORETRACE_API_KEY`. */
  baseUrl?: string;
  modelTimeoutSeconds?: number;
  /** False neither reads nor writes the cache of replies. */
  cache?: boolean;
}
