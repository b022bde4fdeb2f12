import { lastName } from '../../source/names';
import type { PlannedFrame } from '../../source/plan';
import { isCall } from '../../source/tree';
import { walkOwn, type Draft } from './draft';

const CONSTRUCTS = /(Array|Buffer)$/;
const ALLOCATES = /^alloc(Unsafe(Slow)?)?$/;

/** Hands the length of each new buffer or array to `__ft.sized`. */
export function addSizes(draft: Draft, fn: PlannedFrame): void {
  walkOwn(fn, (node) => {
    if (!isCall(node)) return;
    const [length] = node.arguments;
    const makes = node.type === 'NewExpression' ? CONSTRUCTS : ALLOCATES;
    if (length && length.type !== 'SpreadElement' && makes.test(lastName(node.callee) ?? ''))
      draft.aroundExpression(length, '__ft.sized(', ')');
  });
}
