import path from 'node:path';
import type * as t from '@babel/types';
import { InputError } from '../../../../core/errors';
import { pathOf } from '../../source/names';
import { findTestCall, testCallsIn, type TestCall } from '../../source/test-calls';
import { EVERY_TEST } from '../../source/test-ids';
import { isFunction, parentOf, textOf } from '../../source/tree';
import type { Draft } from './draft';
import type { Compiled } from './job';

const TITLES_SHOWN = 5;
/** Jest and Vitest tell the running test's name only through the file's own `expect`. */
const NAME_NOW = '()=>expect.getState().currentTestName';

/** The test's text, after the hooks and declarations of the file and suites around it. */
function sourceOf(test: TestCall, text: string): string {
  const isFixture = (node: t.Node): boolean =>
    node.type !== 'ExpressionStatement' ||
    (node.expression.type === 'CallExpression' &&
      /^before(Each|All)?$/.test(pathOf(node.expression.callee)?.at(-1) ?? ''));
  const parts = [textOf(test.node, text)];
  for (
    let node: t.Node = test.node, outer = parentOf(node);
    outer;
    node = outer, outer = parentOf(node)
  ) {
    if (outer.type !== 'BlockStatement' && outer.type !== 'Program') continue;
    const declaresTests = (other: t.Node): boolean => /^For/.test(other.type);
    const fixtures = outer.body.filter(
      (other) => other !== node && isFixture(other) && !declaresTests(other),
    );
    parts.unshift(...fixtures.map((fixture) => textOf(fixture, text)));
  }
  return parts.join('\n');
}

/** Whether a function that is not a callback declares it. Any suite may then be what calls that. */
function isInHelper(node: t.Node): boolean {
  const parent = parentOf(node);
  if (parent === undefined) return false;
  return (isFunction(node) && parent.type !== 'CallExpression') || isInHelper(parent);
}

/** Leaves one test in the file, in a way that works under every runner, and wraps its code. */
export function keepOneTest(draft: Draft, title: string, file: string): Compiled['test'] {
  const { program, text } = draft.plan;
  const tests = testCallsIn(program, text);
  if (title === EVERY_TEST) {
    for (const test of tests)
      draft.aroundExpression(
        test.body,
        '__ft.test(',
        `,${JSON.stringify(test.title)},${NAME_NOW})`,
      );
    return { title, source: '' };
  }
  const wanted = title === '' && tests.length === 1 ? tests[0] : findTestCall(tests, title);
  if (wanted === undefined) {
    const titles = tests.slice(0, TITLES_SHOWN).map((test) => `"${test.title}"`);
    throw new InputError(
      'not-found',
      title === ''
        ? `No one test of ${path.basename(file)} was named.`
        : `${path.basename(file)} has no test called "${title}".`,
      titles.length > 0
        ? `Give --test FILE::TITLE, with a title such as ${titles.join(', ')}.`
        : 'Name a file that declares tests with test() or it().',
    );
  }
  const anySuite = isInHelper(wanted.node);
  for (const { node, suites } of tests) {
    if (node === wanted.node) continue;
    // A suite left with no test would fail, and its hooks would run.
    const unwanted = suites.find((suite) => !anySuite && !wanted.suites.includes(suite)) ?? node;
    draft.aroundExpression(unwanted, '__ft.never?.(', ')');
  }
  draft.aroundExpression(wanted.body, '__ft.test(', ')');
  return { title: wanted.title, source: sourceOf(wanted, text) };
}
