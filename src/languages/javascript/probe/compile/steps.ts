import type * as t from '@babel/types';
import { bodyOf, labelled, type PlannedFrame, type PlannedStep } from '../../source/plan';
import { findToken, isLoop, parentOf, spanOf } from '../../source/tree';
import { testOf } from './conditions';
import type { Draft } from './draft';
import { LAYER } from './edits';
import { addFrame, addMarkedFrame, type Suspending } from './frames';
import { isMarking, type Site, type Variant } from './job';
import { settleSameLine } from './same-line';
import { variablesAt } from './variables';

/** Unused arguments. They overwrite the registers in which V8 still keeps the last statement's values alive. */
const WIPE = ',0'.repeat(8);

/** The loop that a `continue` goes on with. */
function loopOf(jump: t.ContinueStatement): t.Node {
  const hasLabel = (node: t.Node): boolean => {
    const parent = parentOf(node);
    return (
      parent?.type === 'LabeledStatement' &&
      (parent.label.name === jump.label?.name || hasLabel(parent))
    );
  };
  let loop = parentOf(jump)!;
  while (!isLoop(loop) || (jump.label && !hasLabel(loop))) loop = parentOf(loop)!;
  return loop;
}

const iterates = (node: t.Node): node is t.ForXStatement =>
  node.type === 'ForOfStatement' || node.type === 'ForInStatement';

/** Makes a function report its steps by the trace convention, as calls of `__fts(site)`. */
export function addSteps(draft: Draft, fn: PlannedFrame, variant: Variant): void {
  const marking = isMarking(variant);
  const none = new Set<PlannedStep>();
  const { merged, doubtful } = marking ? { merged: none, doubtful: none } : settleSameLine(fn);
  const followsCall = new Set(fn.steps.filter((_, at) => fn.steps[at - 1]?.item.calls.length));
  const testLines = new Set(fn.steps.flatMap(({ node, item }) => (testOf(node) ? item.line : [])));

  /** An expression that takes the step. `again` is for a loop's later tests. */
  const take = (step: PlannedStep, kind: Site['kind'] = 'step', again = false): string => {
    const { line } = step.item;
    const names = variant === 'values' ? variablesAt(step, fn, again) : undefined;
    const tests = variant === 'conditions' && testLines.has(line) ? true : undefined;
    const site = draft.site({ line, kind, owner: fn.index, names, tests });
    const readers = names ? `,__ft.reading&&[${names.map((name) => `()=>${name}`).join()}]` : '';
    const wipe = variant === 'memory' && followsCall.has(step) ? WIPE : '';
    let code = `__fts(${site}${readers}${wipe})`;
    if (variant === 'conditions') code = `__ftk=${code}`;
    if (doubtful.size === 0) return code;
    code = `__ftl=${line},${code}`;
    return doubtful.has(step) && kind === 'step' ? `__ftl===${line}||(${code})` : code;
  };

  const body = bodyOf(fn);
  const [first] = fn.steps;
  const opensAtOnce =
    first !== undefined &&
    (first.node === body ||
      (parentOf(first.node) === body && !isLoop(first.node) && variant !== 'values'));
  const locals = [doubtful.size > 0 && '__ftl', variant === 'conditions' && '__ftk'].filter(
    Boolean,
  );
  if (locals.length > 0) draft.aroundBody(fn, `var ${locals.join()};`);
  // The first statement's step shares an event with the call's beginning, if nothing can come between.
  const joined =
    opensAtOnce && (first.node === body || (body as t.BlockStatement).body[0] === first.node);
  const enter = joined
    ? take(first, 'enter-step')
    : `__fts(${draft.site({ kind: 'enter', line: fn.item.line, owner: fn.index })})`;
  const suspending = (marking ? addMarkedFrame : addFrame)(draft, fn, enter);

  for (const step of fn.steps) {
    const { node } = step;
    if (node === body) continue;
    const taken = merged.has(step) || (joined && step === first);
    if (isLoop(node)) addLoop(draft, node, (again) => take(step, 'step', again), suspending);
    else if (node.type === 'SwitchCase') {
      draft.edits.wrap(spanOf(node.test!), LAYER.statement, `(${take(step)},`, ')');
    } else if (node.type === 'CatchClause') draft.atStartOf(node.body, `${take(step)};`);
    else {
      // The header's step must follow any `finally` on the way, so it is taken at the body's end.
      const loop = node.type === 'ContinueStatement' ? loopOf(node) : null;
      const jump = loop && iterates(loop) ? `break __ftPass${loop.start};` : '';
      draft.aroundStatement(node, (taken ? '' : `${take(step)};`) + jump);
    }
  }
}

function addLoop(
  draft: Draft,
  loop: t.Loop,
  take: (again: boolean) => string,
  suspending: Suspending | null,
): void {
  const { edits, plan } = draft;
  if (loop.type === 'WhileStatement' || loop.type === 'DoWhileStatement') {
    edits.wrap(spanOf(loop.test), LAYER.statement, `${take(false)},`);
  } else if (loop.type === 'ForStatement') {
    draft.aroundStatement(loop, `${take(false)};`);
    if (loop.update) return edits.wrap(spanOf(loop.update), LAYER.statement, `${take(true)},`);
    const semicolon = (from: number): number => findToken(plan.text, ';', from) + 1;
    const at = semicolon(loop.test?.end ?? semicolon(loop.init?.end ?? loop.start!));
    edits.wrap({ start: at, end: at }, LAYER.statement, take(true));
  } else {
    const waits = loop.type === 'ForOfStatement' && loop.await ? suspending : null;
    const resume = waits?.resume(loop) ?? '';
    draft.aroundStatement(labelled(loop), `${take(false)};`, resume);
    if (waits) edits.wrap(spanOf(loop.right), LAYER.statement, '__ft.first(', `,${waits.leave})`);
    const next = `;${take(true)};${waits?.leave ?? ''}}`;
    edits.wrap(spanOf(loop.body), LAYER.result, `{${resume}__ftPass${loop.start}:`, next);
  }
}
