import { escapeForPattern } from '../../../core/words';
import type * as t from '@babel/types';
import { pathOf } from './names';
import { TITLE_SEPARATOR } from './test-ids';
import { bare, childrenOf, isFunction, isMember, textOf } from './tree';

/** A call that declares a test in node:test, Vitest or Jest. */
export interface TestCall {
  node: t.CallExpression;
  /** The titles of the suites around it and its own, as written, joined by ` > `. */
  title: string;
  /** The argument that is its code. */
  body: t.Node;
  suites: t.CallExpression[];
}

const MODIFIER =
  /^(only|skip|concurrent|sequential|shuffle|each|for|failing|fails|skipIf|runIf|describe|suite|it|test)$/;

/** `['test', 'each']` for `test.each(rows)`. */
function calleeNames(callee: t.Node): string[] {
  const node = bare(callee);
  if (node.type === 'CallExpression') return calleeNames(node.callee);
  if (node.type === 'TaggedTemplateExpression') return calleeNames(node.tag);
  if (!isMember(node) || node.property.type !== 'Identifier') return pathOf(node) ?? ['?'];
  return [...calleeNames(node.object), node.property.name];
}

function roleOf(call: t.CallExpression): 'test' | 'suite' | null {
  const names = calleeNames(call.callee);
  if (!/^(it|test|describe|suite)$/.test(names[0]!)) return null;
  if (!names.every((name) => MODIFIER.test(name))) return null;
  return names.some((name) => name === 'describe' || name === 'suite') ? 'suite' : 'test';
}

function titleOf(argument: t.Node, text: string): string {
  const node = bare(argument);
  if (node.type === 'StringLiteral') return node.value;
  if (isFunction(node)) return ('id' in node && node.id?.name) || '<anonymous>';
  if (node.type !== 'TemplateLiteral') return `\${${textOf(node, text)}}`;
  const holes = node.expressions.map((hole) => `\${${textOf(hole, text)}}`);
  return node.quasis.map(({ value }, at) => (value.cooked ?? '') + (holes[at] ?? '')).join('');
}

function bodyOf({ arguments: given }: t.CallExpression): t.Node | undefined {
  const couldBeCode = (node: t.Node): boolean =>
    !/Literal$|^(ObjectExpression|SpreadElement)$/.test(bare(node).type);
  return given.find((node) => isFunction(bare(node))) ?? given.slice(1).find(couldBeCode);
}

/** The file's tests in source order. Of two with one title, the second gets ` [2]`. */
export function testCallsIn(program: t.Program, text: string): TestCall[] {
  const tests: TestCall[] = [];
  const seen = new Map<string, number>();
  const visit = (node: t.Node, suites: t.CallExpression[]): void => {
    if (node.type === 'CallExpression') {
      const role = roleOf(node);
      const body = role && bodyOf(node);
      if (body && role === 'test') {
        const titles = [...suites, node].map((call) => titleOf(call.arguments[0]!, text));
        const title = titles.join(TITLE_SEPARATOR);
        const count = (seen.get(title) ?? 0) + 1;
        seen.set(title, count);
        tests.push({ node, title: count > 1 ? `${title} [${count}]` : title, body, suites });
        return;
      }
      if (body) suites = [...suites, node];
    }
    for (const child of childrenOf(node)) visit(child, suites);
  };
  visit(program, []);
  return tests;
}

/** What a table or a template fills in: `%s`, `$name`, `${name}`. */
const HOLE = /\$\{[^}]*\}|\$[\w.#]+|%[psdifjo#$]/;

/** `${'adds ' + n}` as `adds ${}`, so that the words tell it from the titles around it. */
const withSumsOpened = (title: string): string =>
  title.replace(/\$\{([^(){}?]* \+ [^(){}?]*)\}/g, (_hole, sum: string) =>
    sum
      .split(' + ')
      .map((term) => /^(['"])([^'"\\]*)\1$/.exec(term)?.[2] ?? '${}')
      .join(''),
  );

/** A pattern for the titles that a test with this one, as written, can have as it runs. */
export const titlePattern = (title: string): string =>
  withSumsOpened(title).split(HOLE).map(escapeForPattern).join('.*');

/** The title of one row of a test, from the name that its runner gives it. Else `title` itself. */
export function rowTitle(title: string, name: string): string {
  const parts = title.split(TITLE_SEPARATOR).map((part) => `(${titlePattern(part)})`);
  const found = new RegExp(`^${parts.join('(?: > | )')}$`, 's').exec(name);
  return found?.slice(1).join(TITLE_SEPARATOR) ?? title;
}

/** The test with this title; else the one that could have it as it runs, or that it ends. */
export function findTestCall(tests: TestCall[], title: string): TestCall | undefined {
  const couldBe = (test: TestCall): boolean =>
    new RegExp(`^${titlePattern(test.title)}$`, 's').test(title);
  const endings = tests.filter((test) => test.title.endsWith(TITLE_SEPARATOR + title));
  return (
    tests.find((test) => test.title === title) ??
    (endings.length === 1 ? endings[0] : undefined) ??
    tests.find(couldBe)
  );
}
