import type * as t from '@babel/types';
import { keyName } from '../../source/names';
import { parseSource } from '../../source/parse';
import { boundNames, isMember, parentOf, textOf, walk } from '../../source/tree';
import type { LoadBundle } from '../bundles';
import { strip } from './lower';

const isProperty = (node: t.Node | undefined, name: string): node is t.ObjectProperty =>
  node?.type === 'ObjectProperty' && keyName(node.key) === name;

function declares(statement: t.Node): string[] {
  if (statement.type === 'ExportNamedDeclaration' && statement.declaration)
    return declares(statement.declaration);
  if (statement.type === 'ImportDeclaration')
    return statement.specifiers.map(({ local }) => local.name);
  return boundNames(statement.type === 'FunctionDeclaration' ? statement.id! : statement);
}

/** The statements of each block around a node. */
function statementsAround(node: t.Node): t.Node[] {
  const parent = parentOf(node);
  if (parent === undefined) return [];
  const isBlock = parent.type === 'Program' || parent.type === 'BlockStatement';
  return [...(isBlock ? parent.body : []), ...statementsAround(parent)];
}

/**
 * CommonJS whose default export is a Vite configuration's `resolve.alias`. It holds only the
 * declarations that this needs, and reads `import.meta` as `__ftMeta`.
 */
export function compileAliases(text: string, file: string, load: LoadBundle): string {
  let alias: t.Node | undefined;
  walk(parseSource(text, file).program, (node) => {
    if (isProperty(node, 'alias') && isProperty(parentOf(parentOf(node)!), 'resolve'))
      alias ??= node.value;
  });
  if (alias === undefined) return '';
  const around = statementsAround(alias);
  const needed = new Set([alias]);
  for (const part of needed) {
    walk(part, (node) => {
      const parent = parentOf(node)!;
      const isKey =
        (isMember(parent) && parent.property === node && !parent.computed) ||
        (parent.type === 'ObjectProperty' && parent.key === node && !parent.computed);
      if (node.type !== 'Identifier' || isKey) return;
      const declaration = around.find((statement) => declares(statement).includes(node.name));
      if (declaration) needed.add(declaration);
    });
  }
  const [value, ...declarations] = needed;
  const code = [
    ...declarations.sort((a, b) => a.start! - b.start!).map((node) => textOf(node, text)),
    `export default ${textOf(value!, text)}`,
  ].join(';\n');
  const options = { useDefineForClassFields: true };
  return strip(code.replaceAll('import.meta', '__ftMeta'), file, options, load, {
    transforms: ['imports'],
  });
}
