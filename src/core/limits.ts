/** The defaults that a user may change. */
export const DEFAULTS = {
  timeoutSeconds: 30,
  maxSteps: 1_000_000,
  ask: 200,
  cliffAsk: 1_000,
  cliffRequests: 12,
  modelTimeoutSeconds: 300,
} as const;

/** Fixed limits. Past one, input is refused or text is cut and marked as cut. */
export const LIMITS = {
  sourceBytes: 2_000_000,
  replyBytes: 4_000_000,
  outputBytes: 1_000_000,
  valueChars: 10_000,
  maxSteps: 10_000_000,
  ask: 5_000,
} as const;

/** How much of what a script prints is asked for and judged. */
export const PRINTED = { lines: 50, lineChars: 200 } as const;

/** A predicted time or peak is right when it is within this factor. */
export const RIGHT_WITHIN = 2;

/** A call shorter than this is not judged on time, and its hot spots are not ranked. */
export const JUDGEABLE_SECONDS = 0.001;

/** What one run of a call may take. With no `maxMemoryBytes`, half of the machine's memory. */
export interface PassLimits {
  timeoutSeconds: number;
  maxMemoryBytes?: number;
}

export const bytesOfMegabytes = (megabytes: number | null | undefined): number | undefined =>
  megabytes ? megabytes * 1e6 : undefined;
