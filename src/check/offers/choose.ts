/** Settles what to run, for somebody who names only a function or asks for a larger call. */
import type { Note } from '../../core/actual';
import { InputError } from '../../core/errors';
import { abbreviate, plural } from '../../core/format';
import { hasEntry, invocationIn } from '../../core/invocation';
import type { TargetSpec } from '../../languages/target';
import type { RunOptions } from '../../observe/pass-runner';
import { enlarge } from './enlarge';
import { tryCalls } from './find';
import { aboutCall, aboutLarger, CALL_CHOSEN } from './found';

const SHOWN_CHARS = 200;

function shown({ call, setup, test }: TargetSpec): string {
  const after = setup ? `, after ${abbreviate(setup.replaceAll('\n', ' ⏎ '), SHOWN_CHARS)}` : '';
  return abbreviate(call ?? test ?? '', SHOWN_CHARS) + after;
}

async function withCall(
  spec: TargetSpec,
  name: string,
  options: RunOptions,
): Promise<[TargetSpec, string]> {
  if (spec.setup?.trim())
    throw new InputError('bad-option', 'A set-up was given with no call.', 'Give the call too.');
  const { calls, failure } = await tryCalls({ ...spec, function: name }, options);
  const { small, problem, tests, function: whole } = calls;
  const ran = tests?.ran.length ? [`Looking for one ran ${plural(tests.ran.length, 'test')}.`] : [];
  const more = [...ran, ...(tests?.problems ?? [])];
  // A call of the user's own would not load the file either.
  if (small === null && failure?.nextStep) {
    const { code, nextStep, offer } = failure;
    throw new InputError(code, [failure.problem, ...more].join(' '), nextStep, offer);
  }
  if (small === null)
    throw new InputError(
      'nothing-to-run',
      [problem, ...more].join(' '),
      'Give a call or a test of your own.',
    );
  const chosen = { ...spec, ...invocationIn(small), function: whole };
  const said = `No call was given, so Foretrace chose ${shown(chosen)} (${aboutCall(small)}).`;
  return [chosen, [said, ...more].join(' ')];
}

/** The spec with a call in it, and notes that say which. */
export async function chooseCall(
  given: TargetSpec,
  options: RunOptions & { larger?: boolean },
): Promise<{ spec: TargetSpec; notes: Note[] }> {
  if (given.realDatabase)
    throw new InputError(
      'bad-option',
      'A made-up call may not use the real database.',
      'Give a call of your own, or use the test database.',
    );
  const texts: string[] = [];
  let spec = given;
  if (given.function !== undefined && !hasEntry(given))
    [spec, texts[0]] = await withCall(given, given.function, options);
  if (options.larger) {
    const larger = await enlarge(spec, options);
    spec = { ...spec, ...invocationIn(larger) };
    texts.push(`Made larger, the call is ${shown(spec)}. When tried, it ${aboutLarger(larger)}.`);
  }
  return { spec, notes: texts.map((text) => ({ code: CALL_CHOSEN, text })) };
}
