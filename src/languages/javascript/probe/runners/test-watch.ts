import fs from 'node:fs';
import path from 'node:path';
import { types } from 'node:util';
import type { Outcome } from '../../../../core/actual';
import { isAwaitable, type Ending } from '../attempt';
import { withOwnBuiltins } from '../builtins';
import { onceSettled, watchFirstCall } from '../first-call';
import type { Meter } from '../meter';
import type { Probe } from '../probe';
import { reportIfSpoiled } from '../spoiled';
import { outcomeOf } from '../values/describe';
import type { ChosenTest } from './runner';

/** What the process that ran a test leaves for the one that knows its verdict. */
export interface Measured {
  outcome: Outcome;
  /** It is the outcome of the target function, not of the whole test. */
  ofFunction: boolean;
}

export const measuredFile = (dir: string): string => path.join(dir, 'measured.json');

// Taken now, because a test may mock it.
const { writeFileSync } = fs;

export type Body = (this: unknown, ...given: unknown[]) => unknown;

/** Runners read a test's parameters, for `done` and for the fixtures that it wants. */
export const standInFor = (body: Body, wrapper: Body): Body =>
  Object.defineProperties(wrapper, {
    length: { value: body.length },
    name: { value: body.name },
    toString: { value: () => String(body) },
  });

/**
 * The members of `__ft` that measure a test's code or, if a function is named, its first call
 * there. Hooks and fixtures are left out.
 */
export function watchTest(
  { request, channel, watchdog }: Probe,
  meter: Meter,
  test: ChosenTest,
  members: Record<string, unknown>,
): void {
  let state: 'before' | 'in-test' | 'measuring' | 'over' = 'before';
  const named = request.entry?.function != null;

  const begin = (): void => {
    channel.mark();
    state = 'measuring';
    meter.begin();
  };
  const end = (ending: Ending, ofFunction: boolean): void => {
    if (state === 'over') return;
    const measured = state === 'measuring';
    state = 'over';
    members.watching = false;
    if (measured) meter.end(ending);
    if (measured) channel.mark();
    reportIfSpoiled(channel, ending);
    const left: Measured = { outcome: outcomeOf(ending), ofFunction };
    writeFileSync(
      measuredFile(request.dir),
      withOwnBuiltins(() => JSON.stringify(left)),
    );
    if (measured) meter.report();
  };
  const endTest = (ending: Ending): void =>
    end(ending.kind === 'returned' ? { kind: 'returned', value: undefined } : ending, false);

  function run(body: Body, self: unknown, given: unknown[]): unknown {
    // node:test has no pattern for a whole title, but it tells a test its name.
    const { name } = (
      typeof given[0] === 'object' && given[0] && 'diagnostic' in given[0] ? given[0] : {}
    ) as { name?: string };
    if (state !== 'before' || (test.picksRow && name !== undefined && !test.title.endsWith(name))) {
      return Reflect.apply(body, self, given);
    }
    members.testName = name;
    state = 'in-test';
    const last = given.at(-1);
    const callsBack =
      typeof last === 'function' &&
      given.length <= body.length &&
      !('task' in last) &&
      /^(done|cb|)$/.test(last.name);
    if (callsBack) {
      given[given.length - 1] = (error?: unknown): unknown => {
        end(error ? { kind: 'raised', error } : { kind: 'returned', value: undefined }, false);
        return (last as Body)(error);
      };
    }
    if (meter.timed) watchdog.waitUntilQuiet();
    channel.send({ type: 'started' });
    members.watching = named;
    try {
      if (!named) begin();
      const result = Reflect.apply(body, self, given);
      const promised =
        !types.isPromise(result) && isAwaitable(result) ? Promise.resolve(result) : result;
      if (!callsBack || types.isPromise(promised)) onceSettled(promised, endTest);
      return promised;
    } catch (error) {
      end({ kind: 'raised', error }, false);
      throw error;
    }
  }

  members.test = (body: unknown): unknown => {
    if (typeof body !== 'function') return body;
    return standInFor(body as Body, function (...given) {
      return run(body as Body, this, given);
    });
  };
  watchFirstCall(members, meter, begin, (ending) => end(ending, true));
}
