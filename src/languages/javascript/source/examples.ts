import type * as t from '@babel/types';
import { orNothing } from '../../../core/errors';
import type { Example } from '../../language';
import { lastName, pathOf } from './names';
import { parseSource } from './parse';
import { bare, isCall, isMember, parentOf, textOf, walk } from './tree';

/** Finds the comment just above a function, or above the declaration that it is the value of. */
export function commentFinder(ast: t.File, text: string): (node: t.Node) => string | undefined {
  const byNextToken = new Map<number, string>();
  const space = /\s*/y;
  // Backwards, so that a comment can look past the line comments that follow it.
  const reached = new Map<number, number>();
  for (const comment of (ast.comments ?? []).toReversed()) {
    space.lastIndex = comment.end!;
    space.test(text);
    const next = reached.get(space.lastIndex) ?? space.lastIndex;
    if (comment.type === 'CommentLine') reached.set(comment.start!, next);
    else byNextToken.set(next, comment.value);
  }
  const isOverloadOf = (node: t.Node, other: t.Node): boolean => {
    const signature = 'declaration' in other ? other.declaration : other;
    const name = (one: t.Node): string | null =>
      'key' in one ? lastName(one.key) : 'id' in one && one.id ? lastName(one.id) : null;
    return signature?.type.startsWith('TSDeclare') === true && name(signature) === name(node);
  };
  return (node) => {
    for (let at = node, outer = parentOf(at); outer; at = outer, outer = parentOf(at)) {
      const siblings = 'body' in outer && Array.isArray(outer.body) ? outer.body : null;
      const overloads = (siblings ?? []).filter((other) => isOverloadOf(node, other));
      const comments = [at, ...overloads].flatMap((one) => byNextToken.get(one.start!) ?? []);
      if (comments.length > 0) return comments.join('\n* @overload\n');
      if (siblings || outer.type === 'ObjectExpression') break;
    }
    return undefined;
  };
}

/** The code of each `@example`, and the `>>>` lines of a comment written as a doctest. */
function codeBlocks(comment: string): string[] {
  const prose = comment.replace(/^[ \t]*\*+ ?/gm, '');
  const prompts = [...prose.matchAll(/^\s*>>> (.*)$/gm)].map((match) => `${match[1]};`);
  const examples = prose
    .split(/^[ \t]*(?=@[a-z]+\b(?!\())/m)
    .filter((part) => part.startsWith('@example'))
    .flatMap((part) => {
      const body = part.replace(/^@example(\s*<caption>.*?<\/caption>)?/s, '');
      const fenced = [...body.matchAll(/```.*\n([^]*?)```/g)].map((match) => match[1]!);
      return fenced.length > 0 ? fenced : [body];
    });
  return prompts.length > 0 ? [...examples, prompts.join('\n')] : examples;
}

function parseExample(code: string, file: string): { code: string; body: t.Statement[] } | null {
  // An example may begin with a title, and may give each result on a line after `=>`.
  const clean = code.replace(/^\s*=>.*$/gm, '');
  const parsed = (text: string) =>
    orNothing(() => ({ code: text, body: parseSource(text, file).program.body }));
  return parsed(clean) ?? parsed(clean.replace(/^.*/, '')) ?? null;
}

function mentions(expression: t.Node, name: string): boolean {
  let found = false;
  walk(expression, (node) => {
    const used = isCall(node) ? node.callee : isMember(node) ? node : null;
    found ||= used !== null && lastName(used) === name;
  });
  return found;
}

/** The expression that a statement shows off: `f(1)` in `const x = f(1)` or `console.log(f(1))`. */
function shownBy(statement: t.Statement, name: string): t.Node | undefined {
  let shown: t.Node | null | undefined;
  if (statement.type === 'ExpressionStatement') shown = statement.expression;
  if (statement.type === 'VariableDeclaration') shown = statement.declarations[0]!.init;
  const narrow = (node: t.Node): t.Node => {
    const inner = bare(node);
    if (inner.type === 'AwaitExpression') return narrow(inner.argument);
    if (inner.type !== 'CallExpression') return node;
    const expectation =
      isMember(inner.callee) && isCall(inner.callee.object) && inner.callee.object;
    const call = expectation && lastName(expectation.callee) === 'expect' ? expectation : inner;
    const reports = /^(console|assert\w*|expect)$/.test(pathOf(call.callee)?.[0] ?? '');
    return (reports && call.arguments.find((given) => mentions(given, name))) || node;
  };
  return shown && mentions(shown, name) ? narrow(shown) : undefined;
}

/** The calls of `name` in a comment. `own` are the file's names, which need no import. */
export function examplesIn(
  comment: string,
  name: string,
  file: string,
  own: Set<string>,
): Example[] {
  return codeBlocks(comment).flatMap((block) => {
    const { code = '', body = [] } = parseExample(block, file) ?? {};
    const examples: Example[] = [];
    const setup: string[] = [];
    for (const statement of body) {
      const shown = shownBy(statement, name);
      if (shown) examples.push({ setup: setup.join('\n'), call: textOf(shown, code) });
      const needless =
        statement.type === 'ImportDeclaration'
          ? statement.specifiers.every(({ local }) => own.has(local.name))
          : shown && statement.type === 'ExpressionStatement' && isPlainCall(shown);
      if (!needless) setup.push(textOf(statement, code));
    }
    return examples;
  });
}

/** A call with nothing but literals in it leaves nothing that a later example could depend on. */
function isPlainCall(expression: t.Node): boolean {
  let plain = isCall(expression) && expression.callee.type === 'Identifier';
  for (const given of isCall(expression) ? expression.arguments : []) {
    walk(given, (node) => {
      const parent = parentOf(node);
      const isKey = parent?.type === 'ObjectProperty' && parent.value !== node;
      plain &&= node.type !== 'Identifier' || isKey;
    });
  }
  return plain;
}
