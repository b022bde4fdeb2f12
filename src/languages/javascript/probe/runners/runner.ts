import { escapeForPattern } from '../../../../core/words';
import { stripVTControlCharacters, types } from 'node:util';
import { InputError } from '../../../../core/errors';
import { EVERY_TEST, TITLE_SEPARATOR } from '../../source/test-ids';
import type { LoadedProject } from '../load/project';
import { dataOf } from '../values/shape';

/** The one test that is left in its file, unless its title is `EVERY_TEST`. */
export interface ChosenTest {
  file: string;
  /** As the user gave it. */
  title: string;
  /** As the file has it. */
  declared: string;
  /** The test is declared in a loop or a table, and `title` picks one of its rows. */
  picksRow: boolean;
}

/** What a runner says of a test. Null if it did not run it. */
export type Verdict = { passed: true } | { passed: false; error: unknown } | null;

export type Runner = (test: ChosenTest, project: LoadedProject) => Promise<Verdict>;

/** Whether a check in the test failed, as against an error in the code. */
export function isAssertion(error: unknown): boolean {
  if (typeof error !== 'object' || error === null || types.isProxy(error)) return false;
  const [name, code, matcher] = ['name', 'code', 'matcherResult'].map((key) => dataOf(error, key));
  return name === 'AssertionError' || code === 'ERR_ASSERTION' || matcher !== undefined;
}

/** An error that a runner passed on as plain data, with its class's name again. */
export function revived(name: string, message: string): Error {
  const Named = Object.defineProperty(class extends Error {}, 'name', { value: name });
  // Runners colour their messages.
  return Object.assign(new Named(stripVTControlCharacters(message)), { name });
}

/** For a runner that did not get as far as the test. `problem` continues its name. */
export const runnerFailed = (runner: string, problem: string): InputError =>
  new InputError(
    'does-not-load',
    `${runner} ${problem}`,
    `Check that the test runs with ${runner} alone.`,
  );

/**
 * A pattern for the name that a runner gives the test: its titles, joined by spaces. It picks a
 * row, and leaves out the tests that a helper in another file declares.
 */
export function namePattern({ title, declared, picksRow }: ChosenTest): string {
  if (title === EVERY_TEST) return '';
  if (picksRow) return `^${title.split(TITLE_SEPARATOR).map(escapeForPattern).join(' (> )?')}$`;
  const titles = declared.replace(/ \[\d+\]$/, '').split(TITLE_SEPARATOR);
  // One that is made as the file runs could be anything.
  const known = titles.map((one) => (/[%$<]/.test(one) ? '' : escapeForPattern(one.trim())));
  return `(^|\\s)${known.join('[^]*')}\\s*$`;
}
