import { InputError, isAboutTheCall } from '../core/errors';
import { DEFAULTS } from '../core/limits';
import { languageOf } from '../languages/registry';
import type { TargetSpec } from '../languages/target';
import type { Asker } from '../predict/asker';
import { check, type CheckOptions } from '../check/check';
import { askingAhead, mayRepeat } from '../observe/repeats';
import { badCallIn } from '../core/unreached';
import type { Sizes } from '../core/sizes';
import { STUDY_FORMAT, type Cliff } from './study';

export const CLIFF_SIZES = [1, 2, 4, 8, 16, 32];

/** Refuses a call that is the same at every size. */
export function requireSize(
  { setup, call }: Pick<TargetSpec, 'setup' | 'call'>,
  name: string,
): void {
  if (`${setup ?? ''} ${call ?? ''}`.split(/[^\p{L}\p{N}_$]+/u).includes(name)) return;
  throw new InputError(
    'bad-option',
    `Neither the call nor its set-up uses ${name}.`,
    `Put ${name} where the size goes, as in f(${name}).`,
  );
}

/** Asks about the call at each size, for all of its steps up to the cap, `options.ask`. */
export async function findCliff(
  spec: TargetSpec,
  { name, values }: Sizes,
  askers: readonly Asker[],
  options: CheckOptions = {},
): Promise<Cliff> {
  requireSize(spec, name);
  const language = languageOf(spec.file);
  const cap = options.ask ?? DEFAULTS.cliffAsk;
  const cliff: Cliff = {
    format: STUDY_FORMAT,
    kind: 'cliff',
    name,
    cap,
    points: [],
    stopped: null,
  };
  const sizesLeft = (): number => values.length - cliff.points.length - 1;
  const confirmRepeat = askingAhead(options.confirmRepeat, (runs) => sizesLeft() * (runs + 1));
  for (const size of values) {
    const label = `${name} = ${size}`;
    const last = cliff.points.at(-1);
    if (last && !(await mayRepeat(last.run, 1, confirmRepeat))) {
      cliff.stopped = `The call has side effects, and running it at ${label} was declined.`;
      break;
    }
    const setup = [language.declare(name, String(size)), spec.setup].filter(Boolean).join('\n');
    // A scope that narrowed as the call grew would make the question easier part-way.
    const scope = cliff.points[0]?.run.question?.scope ?? options.scope;
    const onProgress = (status: string): void => options.onProgress?.(`${label}: ${status}`);
    try {
      const run = await check({ ...spec, setup }, askers, {
        ...options,
        confirmRepeat,
        only: ['trace'],
        crossCheck: true,
        explain: true,
        ask: cap,
        scope,
        onProgress,
      });
      const badCall = badCallIn(run);
      if (badCall) throw badCall;
      cliff.points.push({ size, run });
      const ending = run.actual.outcome?.kind;
      if (ending !== 'timeout' && ending !== 'crashed') continue;
      cliff.stopped = `At ${label} the call ${ending === 'timeout' ? 'timed out' : 'crashed'}.`;
    } catch (error) {
      // The answers so far have been paid for.
      const isTheCalls = isAboutTheCall(error);
      if (cliff.points.length === 0 || !isTheCalls) throw error;
      cliff.stopped = `At ${label} the call could not begin. ${error.message}`;
    }
    break;
  }
  return cliff;
}
