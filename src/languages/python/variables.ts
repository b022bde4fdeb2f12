import type { SyntaxNode } from '@lezer/common';
import type { Variable } from '../../core/variant';
import { isAssigned, isKeyword, nodesIn } from './syntax/tree';

const KEPT = new Set(['self', 'cls', '_']);

/** The top-level functions, and the locals of each outermost function, that can be renamed. */
export function findVariables(text: string): Variable[] {
  const names = nodesIn(text, 'VariableName');
  const spelling = (node: SyntaxNode): string => text.slice(node.from, node.to);
  const fixed = new Set([...KEPT, ...names.filter(mustKeepItsName).map(spelling)]);

  const variables = new Map<string, Variable>();
  const keysOf = (node: SyntaxNode): [local: string, global: string] => [
    `${outermostFunction(node)?.from}:${spelling(node)}`,
    spelling(node),
  ];
  for (const node of names.filter((candidate) => !fixed.has(spelling(candidate)))) {
    const [local, global] = keysOf(node);
    const name = spelling(node);
    if (namesTopFunction(node)) variables.set(global, { name, kind: 'function', uses: [] });
    else if (outermostFunction(node) && isBinding(node))
      variables.set(local, { name, kind: 'local', uses: [] });
  }
  for (const node of names) {
    const [local, global] = keysOf(node);
    const isMethodName = node.parent?.name === 'FunctionDefinition' && !namesTopFunction(node);
    if (isMethodName && !variables.has(local)) continue;
    const variable = variables.get(local) ?? variables.get(global);
    variable?.uses.push({ from: node.from, to: node.to, shorthand: false });
  }
  return [...variables.values()];
}

function outermostFunction(node: SyntaxNode): SyntaxNode | undefined {
  let found: SyntaxNode | undefined;
  for (let around = node.parent; around; around = around.parent) {
    if (around.name === 'FunctionDefinition' && around.from !== node.parent?.from) found = around;
  }
  return found;
}

function namesTopFunction({ parent, prevSibling }: SyntaxNode): boolean {
  if (parent?.name !== 'FunctionDefinition' || prevSibling?.name !== 'def') return false;
  const holder =
    parent.parent?.name === 'DecoratedStatement' ? parent.parent.parent : parent.parent;
  return holder?.name === 'Script';
}

/** Keyword arguments, imports, globals and the fields of a class are known by name elsewhere. */
function mustKeepItsName(node: SyntaxNode): boolean {
  const { parent, nextSibling } = node;
  if (parent?.name === 'ArgList') return isKeyword(node);
  if (parent?.name === 'AssignStatement')
    return parent.parent?.parent?.name === 'ClassDefinition' && nextSibling !== null;
  return parent?.name === 'ImportStatement' || parent?.firstChild?.name === 'global';
}

function isBinding(node: SyntaxNode): boolean {
  const { parent, prevSibling } = node;
  if (parent?.name === 'TupleExpression') return isBinding(parent);
  if (parent?.name === 'ParamList') return prevSibling?.name !== 'AssignOp';
  if (prevSibling?.name === 'as') return true;
  if (parent?.name === 'AssignStatement') return isAssigned(node);
  let before = prevSibling;
  while (before && before.name !== 'for' && before.name !== 'in') before = before.prevSibling;
  return before?.name === 'for';
}
