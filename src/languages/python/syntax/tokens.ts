import path from 'node:path';
import type { SyntaxNode } from '@lezer/common';
import { lastName } from '../../../core/scope';
import type { Binding, Token, Tokens } from '../../tokens';
import { childrenOf, parsedFile, type ParsedFile } from './tree';

const isDocstring = (node: SyntaxNode): boolean =>
  node.name === 'ExpressionStatement' &&
  childrenOf(node).every(({ name }) => name === 'String' || name === 'Comment');

const isForTypes = (file: ParsedFile, node: SyntaxNode): boolean =>
  node.name === 'IfStatement' &&
  node.getChildren('Body').length === 1 &&
  /^if (\w+\.)?TYPE_CHECKING:/.test(file.textOf(node));

function tokensOf(file: ParsedFile): Token[] {
  const tokens: Token[] = [];
  const add = (from: number, text: string, uses?: string): unknown =>
    text.trim() && tokens.push({ line: file.lineAt(from), text, uses });
  const visit = (node: SyntaxNode, depth: number): void => {
    const { name, from, to } = node;
    if (name === 'Comment' || isDocstring(node) || isForTypes(file, node)) return;
    const children = childrenOf(node);
    // Indentation is no token, and it says which block a statement is in.
    if (node.type.is('Statement')) add(from, `@${depth}`);
    if (node.type.isError) add(from, '@error');
    const isText = name === 'String' || name === 'FormatString';
    if (isText || (children.length === 0 && name !== 'Script')) {
      const text = file.textOf(node);
      const uses =
        name === 'VariableName' ? text : name === 'PropertyName' ? `.${text}` : undefined;
      add(from, text, uses);
    }
    // The grammar has no node for some punctuation, such as `->` and `;`.
    const gap = (start: number, end: number): unknown =>
      isText || add(start, file.text.slice(start, end).replace(/\s|\\\n/g, ''));
    for (const child of children) {
      gap(child.prevSibling?.to ?? from, child.from);
      visit(child, depth + Number(name.endsWith('Body')));
    }
    if (children.length > 0) gap(children.at(-1)!.to, to);
  };
  visit(file.top, 0);
  return tokens;
}

function importsIn(statement: string): Omit<Binding, 'start' | 'end'>[] {
  const plain = statement.replace(/#.*|[()\\]/g, ' ').replace(/\s+/g, ' ');
  const [, from, list = ''] = /^(?:from ?([^ ]+) )?import (.*)/.exec(plain) ?? [];
  const items = list.split(',').flatMap((item) => item.trim() || []);
  // Nobody can tell which names a star binds.
  if (items.includes('*')) return [];
  return items.map((item) => {
    const [imported = '', alias] = item.split(' as ');
    return {
      kind: 'import',
      name: alias ?? imported,
      text: from ? `from ${from} import ${item}` : `import ${item}`,
      source: from ? { module: from, name: imported } : { module: imported, name: '*' },
    };
  });
}

function bindingsOf(file: ParsedFile, isPackage: boolean): Binding[] {
  return childrenOf(file.top).flatMap((node) => {
    const text = file.textOf(node);
    const lines = {
      start: file.lineAt(node.from),
      end: file.lineAt(node.from + text.trimEnd().length - 1),
    };
    if (node.name === 'ImportStatement') {
      const imports = importsIn(text).map((binding) => ({ ...binding, ...lines }));
      // What a package takes from its own modules, it offers to its users.
      const offered = imports.filter(
        ({ name, source }) => isPackage && source!.module.startsWith('.') && !name.startsWith('_'),
      );
      return [
        ...imports,
        ...offered.map(({ name }): Binding => ({ kind: 'export', name, ...lines })),
      ];
    }
    if (!/^__all__\b/.test(text)) return [];
    return [...text.matchAll(/["'](\w+)["']/g)].map(([, name]): Binding => ({
      kind: 'export',
      name: name!,
      text: `__all__ = [*globals().get("__all__", ()), "${name}"]`,
      ...lines,
    }));
  });
}

export function findTokens(text: string, file: string): Tokens {
  const parsed = parsedFile(text);
  return {
    tokens: tokensOf(parsed),
    bindings: bindingsOf(parsed, path.basename(file) === '__init__.py'),
    // `Version.__eq__` is called by everybody, and `__version__` is only a label.
    isPrivate: (name) => /^_(?!_.*__$)/.test(lastName(name)) || /^__\w+__$/.test(name),
  };
}
