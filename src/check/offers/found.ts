/** What finding calls gives, and the words for it. */
import { formatBytes, formatSeconds, plural } from '../../core/format';
import type { Invocation } from '../../core/invocation';

const ORIGINS = {
  saved: 'saved in the project',
  example: 'from its documentation',
  'call-site': 'as the project calls it',
  'made-up': 'made up from its parameters',
  recorded: 'recorded in a test',
  test: 'a test that reaches it',
};
export type Origin = keyof typeof ORIGINS;

export interface FoundCall extends Pick<Invocation, 'call' | 'setup' | 'test'> {
  origin: Origin;
  /** It has been run, and the function took steps and returned. */
  tried: boolean;
  /** How many of the function's lines it ran. Null if that is not known. */
  lines: { ran: number; of: number } | null;
}

export interface LargerCall {
  call: string;
  setup: string;
  /** As measured. Null where that failed. */
  seconds: number | null;
  peakBytes: number | null;
  /** The figures that it is large enough to be judged on. */
  judgeable: ('time' | 'memory')[];
}

/** What running the tests that may reach a function showed. */
export interface TestsRun {
  /** As their files declare them. */
  ran: string[];
  /** Each case of a parametrised test has an id of its own. */
  reaching: string[];
  /** Why some did not run, and any side effect that they had. */
  problems: string[];
}

export interface FoundCalls {
  /** With its class. */
  function: string;
  /** The one that runs most of the function, among those that are short and likely. */
  small: FoundCall | null;
  /** Why there is none. */
  problem: string | null;
  /** Null if no test was run. */
  tests: TestsRun | null;
}

/** Such as "made up from its parameters; runs 7 of its 9 lines". */
export function aboutCall({ origin, tried, lines }: FoundCall): string {
  if (!tried) return `not tried; ${ORIGINS[origin]}`;
  const ran = lines && lines.of > 1 && `runs ${lines.ran} of its ${plural(lines.of, 'line')}`;
  return [ran, ORIGINS[origin]].filter(Boolean).join('; ');
}

/** Such as "took 12 ms and held 96 B, too little to judge memory". */
export function aboutLarger({ seconds, peakBytes, judgeable }: LargerCall): string {
  const amounts = [
    seconds !== null && `took ${formatSeconds(seconds)}`,
    peakBytes !== null && `held ${formatBytes(peakBytes)}`,
  ];
  const lacking = (['time', 'memory'] as const).find((figure) => !judgeable.includes(figure));
  return (
    amounts.filter(Boolean).join(' and ') + (lacking ? `, too little to judge ${lacking}` : '')
  );
}

/** The code of a run's note that says which call was chosen. */
export const CALL_CHOSEN = 'call-chosen';
