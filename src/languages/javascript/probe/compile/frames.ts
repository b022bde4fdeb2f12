import type * as t from '@babel/types';
import type { SiteKind } from '../../../passes';
import type { PlannedFrame } from '../../source/plan';
import { firstLine, spanOf } from '../../source/tree';
import { walkOwn, type Draft } from './draft';
import { LAYER } from './edits';

/**
 * Code for a frame that can be suspended. `__fto` says whether it is running, because a rejected
 * `await` comes back by way of a `catch` or `finally`. Nothing here adds a microtask.
 */
export interface Suspending {
  /** An expression that leaves the frame. */
  leave: string;
  /** A statement that resumes it, unless it is running. */
  resume: (node: t.Node) => string;
}

const KEEP_CALLER = '__ftFrom=__ftAt[0]';

const suspends = ({ node }: PlannedFrame): boolean =>
  node.type === 'Program' || (node.type !== 'StaticBlock' && Boolean(node.async || node.generator));

/**
 * As `addFrame`, but a call's end reports the caller's statement, which `__ftAt[0]` held before.
 * Where it can, it does without `finally`: that would make V8 allocate what a function returns
 * even when the plain program does not. After an exception, the `catch` sets the mark right.
 */
export function addMarkedFrame(draft: Draft, fn: PlannedFrame, enter: string): Suspending | null {
  const returns: t.ReturnStatement[] = [];
  let finalizes = false;
  walkOwn(fn, (node) => {
    if (node.type === 'ReturnStatement') returns.push(node);
    finalizes ||= node.type === 'TryStatement' && Boolean(node.finalizer);
  });
  const begin = `var __ftv,${KEEP_CALLER};${enter}`;
  if (finalizes || suspends(fn)) return addFrame(draft, fn, begin, true);

  const leave = '__fts(__ftFrom)';
  draft.aroundBody(fn, `${begin};`, `;${leave}`);
  const { body } = fn.node;
  const isValue = !Array.isArray(body) && body.type !== 'BlockStatement';
  for (const value of isValue ? [body] : returns.flatMap(({ argument }) => argument ?? []))
    draft.edits.wrap(spanOf(value), LAYER.statement, '__ftv=(0,', `),${leave},__ftv`);
  for (const node of returns.filter(({ argument }) => !argument)) {
    const end = node.start! + 'return'.length;
    draft.edits.wrap({ start: node.start!, end }, LAYER.expression, '', ` void ${leave}`);
  }
  return null;
}

/** Reports each call's beginning and end. `enter` is the code for the beginning. */
export function addFrame(
  draft: Draft,
  fn: PlannedFrame,
  enter: string,
  marking = false,
): Suspending | null {
  const site = (kind: SiteKind, line: number): string =>
    draft.site({ kind, line, owner: fn.index });
  const left = marking ? '__ftFrom' : site('leave', fn.item.endLine);
  if (!suspends(fn)) {
    draft.aroundBodyFinally(fn, enter, `__fts(${left})`);
    return null;
  }
  const leave = `__fts(${left},void(__fto=0))`;
  const last = fn.node.type === 'Program' ? leave : `__fts(${left})`;
  draft.aroundBodyFinally(fn, `var __fto=1;${enter}`, `__fto&&${last}`);
  const resumeSite = (node: t.Node): string => site('resume', firstLine(node));
  const resumed = (node: t.Node): string =>
    marking ? `(${KEEP_CALLER},${resumeSite(node)})` : resumeSite(node);
  const resume = (node: t.Node): string => `__fto||__fts(${resumed(node)},void(__fto=1));`;
  const leaving = `,${left},__fto=0)`;
  const { async, generator } = fn.node as t.Function;

  for (const node of fn.suspensions) {
    if (node.type === 'YieldExpression' && node.delegate && !async) {
      draft.aroundExpression(node, '__ft.pass(', `,${resumed(node)},__fto=1)`);
      draft.aroundExpression(node.argument!, '__ft.delegate(', `,${resumeSite(node)}${leaving}`);
    } else if (node.argument) {
      draft.aroundExpression(node, '__ft.pass(', `,${resumed(node)},__fto=1)`);
      draft.aroundExpression(node.argument, '__ft.pass(', leaving);
    } else {
      draft.aroundExpression(
        node,
        '__ft.pass(',
        ` __ft.pass(void 0${leaving},${resumed(node)},__fto=1)`,
      );
    }
  }
  walkOwn(fn, (node) => {
    if (node.type === 'CatchClause') draft.atStartOf(node.body, resume(node));
    if (node.type === 'TryStatement' && node.finalizer) {
      draft.atStartOf(node.finalizer, resume(node.finalizer));
    }
    // An async generator awaits what it returns.
    if (node.type === 'ReturnStatement' && node.argument && async && generator) {
      draft.edits.wrap(spanOf(node.argument), LAYER.statement, '__ft.pass((', `)${leaving}`);
    }
  });
  return { leave, resume };
}
