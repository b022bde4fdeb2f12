import type * as t from '@babel/types';
import type { PlannedFrame } from '../../source/plan';
import { bare, parentOf, textOf } from '../../source/tree';
import type { Draft } from './draft';

const COMPARES = /^([=!]==?|[<>]=?|in|instanceof)$/;

/** The expression whose truth decides where a statement goes, if it has one. */
export function testOf(node: t.Node): t.Node | null {
  const decides = /^((If|While|DoWhile|For)Statement|SwitchCase)$/.test(node.type);
  return decides ? ((node as t.IfStatement).test ?? null) : null;
}

/** Makes each test report its operands as the program evaluates them. `__ftk` numbers its step. */
export function addConditions(draft: Draft, fn: PlannedFrame): void {
  const source = (node: t.Node): string => textOf(node, draft.plan.text).replace(/\s*\n\s*/g, ' ');
  const quote = JSON.stringify;

  const isLogical = (node: t.Node): boolean =>
    node.type === 'LogicalExpression'
      ? node.operator !== '??'
      : node.type === 'UnaryExpression' && node.operator === '!' && isLogical(bare(node.argument));

  /** The last clause to be evaluated is the one that decides. */
  function addClauses(expression: t.Node): void {
    const node = bare(expression);
    if (isLogical(node)) {
      const { left, right, argument } = node as Partial<t.LogicalExpression & { argument: t.Node }>;
      for (const part of [left, right, argument]) if (part) addClauses(part);
      return;
    }
    const negated = node.type === 'UnaryExpression' && node.operator === '!';
    const inner = negated ? bare(node.argument) : node;
    const compares =
      inner.type === 'BinaryExpression' &&
      COMPARES.test(inner.operator) &&
      inner.left.type !== 'PrivateName';
    const shape = compares ? `$1 ${inner.operator} $2` : '$1';
    const pattern = !negated ? shape : compares ? `!(${shape})` : `!${shape}`;
    draft.aroundExpression(
      node,
      '__ft.clause((',
      `),__ftk,${quote(source(node))},${quote(pattern)})`,
    );
    for (const operand of compares ? [inner.left, inner.right] : [inner]) {
      draft.aroundExpression(operand, '__ft.operand((', '),__ftk)');
    }
  }

  for (const { node } of fn.steps) {
    const test = testOf(node);
    if (node.type === 'SwitchStatement') {
      draft.aroundBody(fn, `var __ftSwitch${node.start};`);
      draft.aroundExpression(node.discriminant, `__ftSwitch${node.start}=(0,`, ')');
    } else if (node.type === 'SwitchCase') {
      const { discriminant, start } = parentOf(node) as t.SwitchStatement;
      const clause = quote(`${source(discriminant)} === ${source(test!)}`);
      draft.aroundExpression(test!, '__ft.tried((', `),__ftk,${clause},__ftSwitch${start})`);
    } else if (test) {
      draft.aroundExpression(test, '__ft.decided((', '),__ftk)');
      addClauses(test);
    }
  }
}
