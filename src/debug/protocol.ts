/** What the adapter offers, in the protocol's terms and beyond them. */
import type { DebugProtocol } from '@vscode/debugprotocol';

/** Requests that take no arguments, and are answered with a `stopped` event or an error. */
export const DIVERGENCE_REQUESTS = {
  next: 'foretrace/nextDivergence',
  previous: 'foretrace/previousDivergence',
} as const;

export const WRONG_CHECKPOINT_REQUEST = 'foretrace/nextWrongCheckpoint';

/** Sent before each `stopped` event. */
export const GHOST_EVENT = 'foretrace/ghost';

export interface Ghost {
  /** `next`: the prediction agrees so far, and goes here next. `instead`: it has this in place. */
  mark: { kind: 'next' | 'instead'; source: DebugProtocol.Source; line: number } | null;
  model: string | null;
  /** How many places the prediction diverges in. */
  divergences: number;
  /** How many wrong checkpoints the replay can go to. */
  wrongCheckpoints: number;
}

export const CAPABILITIES: DebugProtocol.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsStepBack: true,
  supportsRestartRequest: true,
  supportsRestartFrame: true,
  supportsGotoTargetsRequest: true,
  supportsHitConditionalBreakpoints: true,
  supportsConditionalBreakpoints: true,
  supportsEvaluateForHovers: true,
  supportsDelayedStackTraceLoading: true,
  supportsExceptionInfoRequest: true,
  supportsLoadedSourcesRequest: true,
  supportsTerminateRequest: true,
  exceptionBreakpointFilters: [
    {
      filter: 'end',
      label: 'End of the call',
      description: 'Pause after the last step, so that you can still go back.',
      default: true,
    },
    {
      filter: 'divergence',
      label: 'Divergences',
      description: 'Pause wherever the prediction parts from the run.',
      default: false,
    },
  ],
};
