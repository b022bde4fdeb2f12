import type * as t from '@babel/types';
import { countsOf } from '../../../../core/lists';
import { labelled, type PlannedFrame, type PlannedStep } from '../../source/plan';
import { isLoop, parentOf } from '../../source/tree';

/**
 * Settles the rule that consecutive steps on one line are one step. Most cases are plain from the
 * text (`if (a) return b`), and only the rest cost a test as the program runs.
 */
export interface SameLine {
  /** Steps that always come straight after one on their own line. */
  merged: Set<PlannedStep>;
  /** Steps that sometimes do. */
  doubtful: Set<PlannedStep>;
}

/** The statement or clause whose step always comes just before this statement begins, if one does. */
function alwaysAfter(statement: t.Node): t.Node | undefined {
  const node = labelled(statement);
  const parent = parentOf(node)!;
  const siblings: t.Node[] | null =
    parent.type === 'BlockStatement'
      ? parent.body
      : parent.type === 'SwitchCase'
        ? parent.consequent
        : null;
  if (siblings === null) {
    if (parent.type === 'TryStatement') return parent.block === node ? parent : undefined;
    return /^(If|While|For\w*|With)Statement$|^CatchClause$/.test(parent.type) ? parent : undefined;
  }
  const previous = siblings[indexAmong(siblings, node) - 1];
  if (!previous) return parent.type === 'BlockStatement' ? alwaysAfter(parent) : undefined;
  return /^(ExpressionStatement|VariableDeclaration)$/.test(previous.type) ? previous : undefined;
}

/** By halving, because a generated function can have many thousands of statements. */
function indexAmong(siblings: readonly t.Node[], node: t.Node): number {
  let [low, high] = [0, siblings.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (siblings[middle]!.start! < node.start!) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function settleSameLine({ steps }: PlannedFrame): SameLine {
  const byNode = new Map(steps.map((step) => [step.node, step]));
  const merged = new Set(
    steps.filter(({ node, item }) => {
      if (isLoop(node) || node.type === 'SwitchCase' || node.type === 'CatchClause') return false;
      return byNode.get(alwaysAfter(node)!)?.item.line === item.line;
    }),
  );
  const kept = steps.filter((step) => !merged.has(step));
  const onLine = countsOf(kept.map(({ item }) => item.line));
  const doubtful = kept.filter(({ node, item }) => !isLoop(node) && onLine.get(item.line)! > 1);
  return { merged, doubtful: new Set(doubtful) };
}
