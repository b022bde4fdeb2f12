import type * as t from '@babel/types';
import type { Written } from '../../inputs';
import { lastName } from '../source/names';
import { bare, isCall, isMember, walk } from '../source/tree';
import { isAssertion, parseInput, spanOf } from './literals';

export function findWritten(text: string): Written {
  const written: Written = { calls: [], variables: new Map(), assertions: [] };
  const program = parseInput(text);
  if (program === null) return written;
  walk(program, (node) => {
    if (isAssertion(node)) {
      written.assertions.push(spanOf(node));
      return false;
    }
    const name = isCall(node) && node.end! > node.callee.end! && lastName(node.callee);
    if (!name) return true;
    const to = node.end! - 1;
    written.calls.push({
      ...spanOf(node),
      name,
      isMember: isMember(bare(node.callee)),
      inside: { from: node.arguments[0]?.start ?? to, to },
      arguments: node.arguments.map((one, at) => ({
        start: one.start!,
        ...spanOf(one),
        isSpread: one.type === 'SpreadElement' || (name === 'apply' && at === 1),
      })),
    });
    return true;
  });
  for (const node of program.body) {
    for (const [target, value] of assignedIn(node))
      if (target.type === 'Identifier') written.variables.set(target.name, spanOf(value));
  }
  return written;
}

function assignedIn(node: t.Node): [target: t.Node, value: t.Node][] {
  if (node.type === 'VariableDeclaration')
    return node.declarations.flatMap(({ id, init }) => (init ? [[id, init]] : []));
  const set = node.type === 'ExpressionStatement' ? node.expression : undefined;
  return set?.type === 'AssignmentExpression' && set.operator === '='
    ? [[set.left, set.right]]
    : [];
}
