import type * as t from '@babel/types';
import { bare, firstLine, isCall, isFunction, isMember, parentOf, walk } from '../../source/tree';
import type { Draft } from './draft';

/** Wrapping a link of `a?.b().c` would stop the chain from being cut short. */
function continuesChain(node: t.Node): boolean {
  const parent = parentOf(node)!;
  if (parent.type === 'TSNonNullExpression') return continuesChain(parent);
  if (parent.type === 'OptionalMemberExpression') return parent.object === node;
  return parent.type === 'OptionalCallExpression' && parent.callee === node;
}

/** In `new new A().b()`, a wrapped callee would itself be what is constructed. */
function beginsConstructor(node: t.Node): boolean {
  const parent = parentOf(node)!;
  if (parent.type === 'NewExpression') return parent.callee === node;
  return isMember(parent) && parent.object === node && beginsConstructor(parent);
}

function makesValue(node: t.Node): boolean {
  if (node.type === 'ArrayExpression')
    return node.elements.some((item) => item?.type === 'SpreadElement');
  if (node.type === 'ObjectExpression')
    return node.properties.some(({ type }) => type === 'SpreadElement');
  if (!isCall(node) || bare(node.callee).type === 'Super') return false;
  return node.type !== 'OptionalCallExpression' || !continuesChain(node);
}

/** Hands each call's result to `__ft.held`, which sees a temporary while it is still alive. */
export function addResults(draft: Draft): void {
  walk(draft.plan.program, (outer) => {
    const isTop = outer === draft.plan.top?.node;
    if (!isTop && !isFunction(outer) && !/^Class\w*Property$/.test(outer.type)) return true;
    walk(outer, (node) => {
      if (makesValue(node) && !beginsConstructor(node)) {
        const site = draft.site({ kind: 'step', line: firstLine(node), owner: -1 });
        draft.aroundExpression(node, '__ft.held(', `,${site})`);
      }
      return node.type !== 'Decorator';
    });
    return false;
  });
}
