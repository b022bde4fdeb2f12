import type { PlannedFrame, PlannedStep } from '../../source/plan';
import { isLoop, spanOf } from '../../source/tree';
import type { Draft } from './draft';
import { LAYER } from './edits';

const callsOut = ({ item }: PlannedStep): boolean =>
  item.calls.length > 0 || item.suspends === true;

/**
 * Keeps in `__ftAt[0]` the statement that is calling or waiting. V8's profiler does not say which
 * line a library was called from. Code that calls nothing is left alone, so that it costs the same.
 */
export function addCallMarks(draft: Draft, fn: PlannedFrame): void {
  if (!fn.steps.some(callsOut)) return;
  const markOf = ({ item }: PlannedStep): string =>
    `__ftAt[0]=${draft.site({ kind: 'step', line: item.line, owner: fn.index })}`;
  const [first] = fn.steps;
  const isBody = fn.node.type === 'ArrowFunctionExpression' && fn.node.body === first!.node;
  const opening = isBody ? markOf(first!) : '';
  draft.aroundBodyFinally(fn, `var __ftFrom=__ftAt[0];${opening}`, '__ftAt[0]=__ftFrom');
  if (isBody) return;

  fn.steps.forEach((step, at) => {
    const { node } = step;
    if (node.type === 'CatchClause') return;
    if (!callsOut(step)) {
      const follows = at > 0 && callsOut(fn.steps[at - 1]!) && node.type !== 'SwitchCase';
      if (follows) draft.aroundStatement(node, '__ftAt[0]=0;');
      return;
    }
    const mark = markOf(step);
    const test = isLoop(node) || node.type === 'SwitchCase' ? 'test' in node && node.test : null;
    if (test) draft.edits.wrap(spanOf(test), LAYER.statement, `(${mark},`, ')');
    if (node.type !== 'SwitchCase') draft.aroundStatement(node, `${mark};`);
    if (node.type === 'ForOfStatement')
      draft.edits.wrap(spanOf(node.body), LAYER.result, '{', `;${mark}}`);
  });
}
