import type * as t from '@babel/types';
import { bodyOf, labelled, type PlannedStep } from '../../source/plan';
import { findToken, isLoop, parentOf, spanOf } from '../../source/tree';
import type { Draft } from './draft';
import { LAYER } from './edits';
import type { VisitedLine } from './job';
import { variablesAt } from './variables';

/**
 * Makes each step on a line ask `__fts(site)` whether its visit is wanted, and if so hand the
 * variables to `__ft.visit`. No closure holds them, since that would slow every use of them.
 */
export function addVisits(draft: Draft, { line, names }: VisitedLine): void {
  const { edits, plan } = draft;
  const step = plan.steps.find(({ item, owner }) => item.line === line && owner !== null);
  if (step === undefined) return;
  const { node } = step;
  const owner = step.owner!;
  const visit = (again: boolean): string => {
    const visible = variablesAt(step, owner, again).filter((name) =>
      names.some((each) => each.split('.')[0] === name),
    );
    const site = draft.site({ line, kind: 'step', owner: owner.index, names: visible });
    return `__fts(${site})&&__ft.visit(${[site, ...visible].join()})`;
  };

  if (node.type === 'WhileStatement' || node.type === 'DoWhileStatement')
    return edits.wrap(spanOf(node.test), LAYER.statement, `${visit(true)},`);
  if (node === bodyOf(owner)) return draft.aroundBody(owner, `${visit(false)};`);
  draft.aroundStatement(node, `${visit(false)};`);
  if (node.type === 'ForStatement') {
    if (node.update) return edits.wrap(spanOf(node.update), LAYER.statement, `${visit(true)},`);
    const semicolon = (from: number): number => findToken(plan.text, ';', from) + 1;
    const at = semicolon(node.test?.end ?? semicolon(node.init?.end ?? node.start!));
    edits.wrap({ start: at, end: at }, LAYER.statement, visit(true));
  } else if (isLoop(node)) {
    const label = `__ftPass${node.start}`;
    edits.wrap(spanOf(node.body), LAYER.result, `{${label}:`, `;${visit(true)};}`);
    for (const jump of owner.steps.filter((each) => continues(each, node)))
      draft.aroundStatement(jump.node, `break ${label};`);
  }
}

function continues({ node }: PlannedStep, loop: t.Loop): boolean {
  if (node.type !== 'ContinueStatement') return false;
  const isMeant = (around: t.Node): boolean =>
    node.label
      ? around.type === 'LabeledStatement' && around.label.name === node.label.name
      : isLoop(around);
  let meant = parentOf(node)!;
  while (!isMeant(meant)) meant = parentOf(meant)!;
  return labelled(meant) === labelled(loop);
}
