import type { SyntaxNode } from '@lezer/common';
import { isMainGuard } from '../../../core/script';
import type { FoundScript } from '../../language';
import { scriptOf, type TopLevelCall } from '../../top-level';
import { childrenOf, parsedFile } from './tree';

/** A library may print why one of its imports failed. */
function isHandler(node: SyntaxNode): boolean {
  if (node.name !== 'Body' || node.parent?.name !== 'TryStatement') return false;
  let keyword = node.prevSibling;
  while (keyword && !/^(try|except|else|finally)$/.test(keyword.name))
    keyword = keyword.prevSibling;
  return keyword?.name === 'except';
}

export function findScript(text: string): FoundScript | null {
  const file = parsedFile(text);
  const guard = childrenOf(file.top).findLast(
    (node) =>
      node.name === 'IfStatement' &&
      isMainGuard(text.slice(node.from, node.getChild('Body')?.from)),
  );
  const own = new Set(
    file.definitions.flatMap(({ kind, name, around }) =>
      kind === 'function' && !around[0] ? name : [],
    ),
  );
  const calls: TopLevelCall[] = [];
  file.top.cursor().iterate(({ name, node }) => {
    if (/Definition$|^Lambda|^Decorator$/.test(name) || isHandler(node)) return false;
    const callee = name === 'CallExpression' ? file.textOf(node.firstChild!) : null;
    const isStatement = node.parent?.name === 'ExpressionStatement';
    if (callee) calls.push({ callee, isStatement, isOwn: own.has(callee) });
    return true;
  });
  return scriptOf(text, guard && file.lineAt(guard.from), calls);
}
