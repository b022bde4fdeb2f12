/** How tests and benchmarks use a function. A benchmark is Vitest's `bench`, or a suite's `add`. */
import path from 'node:path';
import type * as t from '@babel/types';
import { dedented } from '../../../core/format';
import { namesIn } from '../../../core/words';
import type { Syntax, Usage } from '../../language';
import { lastName, pathOf } from './names';
import { parseHalfTyped } from './parse';
import { bare, isCall, isFunction, parentOf, textOf, walk, type Call } from './tree';

const RELATIVE_PATH = /(\b(?:from|import|require)[\s(]*['"])(\.[^'"]*)/g;
const CHECKS = /^(await )?(expect|assert|t|test|it|describe|suite|bench)\b[.(]/;

const functionIn = (call: Call): t.Function | undefined =>
  call.arguments.map(bare).find(isFunction);

function timedBy(call: Call): t.Function | undefined {
  const [title] = call.arguments;
  const isAdded =
    lastName(call.callee) === 'add' && /^(String|Template)Literal$/.test(title?.type ?? '');
  return isAdded || pathOf(call.callee)?.[0] === 'bench' ? functionIn(call) : undefined;
}

export const findUsages: Syntax['findUsages'] = (source, { file, target }, names) => {
  const parsed = parseHalfTyped(source, file);
  if (parsed === null) return [];
  const fromTarget = (_: string, lead: string, named: string): string =>
    `${lead}./${path.posix.relative(path.posix.dirname(target), path.posix.join(path.posix.dirname(file), named))}`;
  const codeOf = (node: t.Node): string =>
    dedented(' '.repeat(node.loc!.start.column) + textOf(node, parsed.text))
      .trim()
      .replace(RELATIVE_PATH, fromTarget);

  const written = new Map<t.Node, string[]>();
  /** A hook stands for its own statements. */
  const statementsOf = (node: t.Node): string[] => {
    const call = node.type === 'ExpressionStatement' && isCall(node.expression) && node.expression;
    const hook =
      call && /^before(Each|All)?$/.test(lastName(call.callee) ?? '') && functionIn(call);
    if (hook && hook.body.type === 'BlockStatement') return hook.body.body.flatMap(statementsOf);
    if (!written.has(node)) {
      const code = codeOf(node).replace(/^export /, '');
      written.set(node, CHECKS.test(code) ? [] : [code.replace(/(?<![;}])$/, ';')]);
    }
    return written.get(node)!;
  };

  /** A loop around the node is taken once. */
  const leadingTo = (inner: t.Node): string[] => {
    const outer = parentOf(inner);
    if (outer === undefined) return [];
    const found = leadingTo(outer);
    if (outer.type === 'Program' || outer.type === 'BlockStatement') {
      const isKnown = (one: t.Node): boolean =>
        one !== inner && (one.end! <= inner.start! || one.type === 'FunctionDeclaration');
      found.push(...outer.body.filter(isKnown).flatMap(statementsOf));
    } else if (outer.type === 'ForOfStatement' && outer.left.type === 'VariableDeclaration') {
      found.push(`const [${codeOf(outer.left.declarations[0]!)}] = ${codeOf(outer.right)};`);
    } else if (isCall(outer) && isFunction(inner) && inner.params[0]) {
      const { callee } = outer;
      if (callee.type === 'MemberExpression' && lastName(callee) === 'forEach')
        found.push(`const [${codeOf(inner.params[0])}] = ${codeOf(callee.object)};`);
    }
    return found;
  };

  const callOf = (timed: t.Function): string => {
    const { body } = timed;
    if (body.type !== 'BlockStatement') return codeOf(body);
    const [only, another] = body.body;
    const isOne = !another && only?.type === 'ExpressionStatement';
    return isOne ? codeOf(only.expression) : `(${codeOf(timed)})()`;
  };

  const usages: Usage[] = [];
  walk(parsed.ast.program, (node) => {
    if (!isCall(node)) return;
    const timed = timedBy(node);
    if (timed && namesIn(codeOf(timed)).some((name) => names.has(name)))
      usages.push({ before: leadingTo(node), call: callOf(timed), isBenchmark: true });
    else if (names.has(lastName(node.callee) ?? ''))
      usages.push({ before: leadingTo(node), call: codeOf(node), isBenchmark: false });
  });
  return usages;
};
