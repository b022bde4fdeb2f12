import type * as t from '@babel/types';
import type { Datum } from '../../inputs';
import type { Syntax } from '../../language';
import { reachedFrom } from '../../reached';
import { keyName, pathOf } from '../source/names';
import { isMember, walk } from '../source/tree';
import { Modules, type Module } from './modules';

interface Part {
  module: Module;
  node: t.Node;
}

/** Without the words of errors. */
function constantsIn({ node: whole }: Part): Datum[] {
  const found: Datum[] = [];
  walk(whole, (node) => {
    if (node.type === 'StringLiteral') found.push({ kind: 'text', value: node.value });
    if (node.type === 'RegExpLiteral') found.push({ kind: 'text', value: `(?:${node.pattern})` });
    if (node.type === 'NumericLiteral' && Number.isSafeInteger(node.value))
      found.push({ kind: 'integer', value: BigInt(node.value) });
    return node.type !== 'ThrowStatement';
  });
  return found;
}

export const findReached: Syntax['findReached'] = (project, names) => {
  const modules = new Modules(project);
  const { target } = modules;
  const namedBy = ({ module, node: whole }: Part): Part[] => {
    const [outer, members] = [new Set<string>(), new Set<string | null>()];
    walk(whole, (node) => {
      if (node.type === 'Identifier') outer.add(node.name);
      if (!isMember(node)) return;
      if (node.object.type === 'ThisExpression') members.add(keyName(node.property, node.computed));
      else outer.add(pathOf(node)?.join('.') ?? '');
    });
    const isKnown = (name: string): boolean =>
      module.declared.has(name) || module.imports.has(name.split('.')[0]!);
    return [
      ...module.functions.flatMap(({ name, node }) =>
        members.has(name.split('.').at(-1)!) ? { module, node } : [],
      ),
      ...[...outer].filter(isKnown).flatMap((name) => modules.find(module, name) ?? []),
    ];
  };
  const starts = (target?.functions ?? []).flatMap(({ name, node }) =>
    names.includes(name) ? { module: target!, node } : [],
  );
  return reachedFrom<Part>(starts, namedBy, ({ node }) => node).flatMap(constantsIn);
};
