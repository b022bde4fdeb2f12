import type { SyntaxNode } from '@lezer/common';
import type { Datum } from '../../inputs';
import type { Syntax } from '../../language';
import { reachedFrom } from '../../reached';
import { literalsIn } from '../inputs/literals';
import { childrenOf, pathOf } from '../syntax/tree';
import { Modules, type Module } from './modules';

interface Part {
  module: Module;
  node: SyntaxNode;
}

/** Without documentation and the words of errors. Texts that stand side by side are one. */
function constantsIn(node: SyntaxNode, text: string): Datum[] {
  const isProse = node.name === 'ExpressionStatement' && node.firstChild?.name === 'String';
  if (isProse || node.name === 'RaiseStatement') return [];
  if (node.name === 'String' || node.name === 'Number')
    return literalsIn(node, text).map(({ datum }) => datum);
  const inner = childrenOf(node).flatMap((child) => constantsIn(child, text));
  if (node.name !== 'ContinuedString') return inner;
  return [{ kind: 'text', value: inner.map((one) => ('value' in one ? one.value : '')).join('') }];
}

/** The methods and class variables that it reads from `self` or `cls`. */
function membersNamedBy({ module, node }: Part): Part[] {
  const names = [...module.textOf(node).matchAll(/\b(?:self|cls)\.(\w+)/g)].map(([, name]) => name);
  const owner = module.definitions.findLast(
    ({ kind, node: { from, to } }) => kind === 'class' && from <= node.from && node.to <= to,
  );
  const variables = owner?.node.getChild('Body')?.getChildren('AssignStatement') ?? [];
  return [
    ...variables.filter((one) => names.includes(module.textOf(one.firstChild!))),
    ...(owner ? module.membersOf(owner) : []).flatMap((one) =>
      names.includes(one.name) ? one.node : [],
    ),
  ].map((member) => ({ module, node: member }));
}

export const findReached: Syntax['findReached'] = (project, names) => {
  const modules = new Modules(project);
  const { target } = modules;
  const namedBy = (part: Part): Part[] => {
    const own = new Set(part.module.names);
    const outer = [...part.module.namesIn(part.node)].flatMap((name): Part[] => {
      const found = own.has(name) ? modules.find(part.module, name) : { outside: name };
      if ('outside' in found) return [];
      return [{ ...found, node: 'value' in found ? found.value : found.definition.node }];
    });
    return [...membersNamedBy(part), ...outer];
  };
  const starts = target.definitions
    .filter((one) => names.includes(pathOf(one).join('.')))
    .map(({ node }) => ({ module: target, node }));
  return reachedFrom(starts, namedBy, ({ module, node }) => `${module.file} ${node.from}`).flatMap(
    ({ module, node }) => constantsIn(node, module.text),
  );
};
