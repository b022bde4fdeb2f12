import type { SyntaxNode } from '@lezer/common';
import type { Span } from '../../../core/spans';
import { withLines, type InputSyntax } from '../../inputs';
import { withoutGaps } from '../syntax/gaps';
import { childrenOf, isAssigned, isKeyword, nodesIn, treeOf } from '../syntax/tree';
import { isBroken, literalsIn, readDatum, spell, spellLong } from './literals';
import { phrases } from './phrases';
import { testAsCall, writeTest } from './test-text';
import { calleeOf, findWritten } from './written';

/** What is inside these runs many times, or later. */
const OWN_SCOPE = /^(Lambda|\w*Comprehension)Expression$|Definition$/;
const MAY_CHANGE =
  /^(VariableName|(Array|Set|Dictionary)(Comprehension)?Expression|(Call|Member|Tuple|Binary|Parenthesized)Expression)$/;

const hasOwnScope = (node: SyntaxNode): boolean =>
  OWN_SCOPE.test(node.name) || (node.name === 'ArgList' && node.getChild('for') !== null);

function findOperands(call: string): Span[] {
  return nodesIn(call, 'CallExpression', hasOwnScope).flatMap(({ firstChild, lastChild }) => {
    const receiver = firstChild?.name === 'MemberExpression' ? [firstChild.firstChild!] : [];
    const given = lastChild && !hasOwnScope(lastChild) ? childrenOf(lastChild) : [];
    return [...receiver, ...given]
      .filter((node) => MAY_CHANGE.test(node.name) && !isKeyword(node))
      .map(({ from, to }) => ({ from, to }));
  });
}

const spellings = (text: string, nodes: SyntaxNode[]): string[] => [
  ...new Set(nodes.map(({ from, to }) => text.slice(from, to))),
];

function findStatements(given: string): (Span & { names: string[] })[] {
  const text = withoutGaps(given);
  const tree = treeOf(text);
  if (isBroken(tree)) return [];
  const isInner = (node: SyntaxNode): boolean => node.name === 'Body' && hasOwnScope(node.parent!);
  const declares = (node: SyntaxNode): boolean =>
    node.parent!.name === 'ImportStatement'
      ? isImported(node)
      : isAssigned(node) || node.parent!.name.endsWith('Definition');
  const declared = nodesIn(text, 'VariableName', isInner).filter(declares);
  return childrenOf(tree.topNode)
    .filter(({ name }) => name !== 'Comment')
    .map(({ from, to }) => ({
      from,
      to: from + text.slice(from, to).trimEnd().length,
      names: spellings(
        text,
        declared.filter((node) => node.from >= from && node.to <= to),
      ),
    }));
}

const isImported = ({ from, parent, prevSibling, nextSibling }: SyntaxNode): boolean =>
  from > parent!.getChild('import')!.from &&
  prevSibling?.name !== '.' &&
  nextSibling?.name !== 'as';

export const inputs: InputSyntax = {
  read: readDatum,
  spell,
  spellLong,
  specials: {
    nothing: ['None'],
    notANumber: 'float("nan")',
    opaque: 'Ellipsis',
    opaqueShown: 'Ellipsis',
    iterator: ['iter(', ')'],
  },
  phrases,
  findWritten,
  numbered: (text) => `${text} + str(i)`,
  findOperands,
  findAssigned: (setup) =>
    spellings(setup, nodesIn(setup, 'VariableName', hasOwnScope).filter(isAssigned)),
  findStatements,
  findConstants: (text) => withLines(text, literalsIn(treeOf(text).topNode, text, true)),
  findNames: (text) =>
    spellings(
      text,
      nodesIn(text, 'VariableName').filter((node) => !isKeyword(node)),
    ),
  findCalls: (text, name) =>
    spellings(
      text,
      nodesIn(text, 'CallExpression').filter((node) => calleeOf(node, text) === name),
    ),
  drained: (iterator) => (/^\w+$/.test(iterator) ? `[*${iterator}]` : `[*(${iterator}\n)]`),
  writeTest,
  testAsCall,
};
