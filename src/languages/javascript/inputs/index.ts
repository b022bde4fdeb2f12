import type * as t from '@babel/types';
import type { Span } from '../../../core/spans';
import { withLines, type InputSyntax } from '../../inputs';
import { lastName } from '../source/names';
import {
  boundNames,
  isCall,
  isClass,
  isFunction,
  isMember,
  parentOf,
  textOf,
  walk,
} from '../source/tree';
import { literalsIn, parseInput, readDatum, spanOf, spell, spellLong } from './literals';
import { phrases } from './phrases';
import { testAsCall, writeTest } from './test-text';
import { findWritten } from './written';

const MAY_CHANGE =
  /^(Identifier|(Array|Object|Call|New|Member|Await|Parenthesized|TSAs)Expression)$/;

function gather<Item>(text: string, take: (node: t.Node) => Item[], inFunctions = true): Item[] {
  const [program, found] = [parseInput(text), [] as Item[]];
  if (program === null) return [];
  walk(program, (node) => {
    found.push(...take(node));
    return inFunctions || !(isFunction(node) || isClass(node));
  });
  return [...new Set(found)];
}

function operandsOf(node: t.Node): Span[] {
  if (!isCall(node)) return [];
  const onObject = node.type === 'CallExpression' && node.callee.type === 'MemberExpression';
  const receiver = onObject ? [(node.callee as t.MemberExpression).object] : [];
  const given = node.arguments.map((item) =>
    item.type === 'SpreadElement' ? item.argument : item,
  );
  return [...receiver, ...given].filter(({ type }) => MAY_CHANGE.test(type)).map(spanOf);
}

function variableNamed(node: t.Node): string[] {
  if (node.type !== 'Identifier') return [];
  const parent = parentOf(node);
  const isKey =
    parent && (isMember(parent) ? parent.property : 'key' in parent && parent.key) === node;
  return isKey && !('computed' in parent && parent.computed) ? [] : [node.name];
}

function declaredBy(node: t.Node): string[] {
  if ('declaration' in node) return node.declaration ? declaredBy(node.declaration) : [];
  if (node.type === 'ImportDeclaration') return node.specifiers.map(({ local }) => local.name);
  if (/^(Function|Class|TSEnum|TSInterface|TSTypeAlias)Declaration$/.test(node.type))
    return boundNames((node as t.ClassDeclaration).id ?? null);
  return node.type === 'VariableDeclaration' ? boundNames(node) : [];
}

export const inputs: InputSyntax = {
  read: readDatum,
  spell,
  spellLong,
  specials: {
    nothing: ['null', 'undefined'],
    absent: 'undefined',
    notANumber: 'NaN',
    opaque: 'Object.create(null)',
    opaqueShown: '{}',
    iterator: ['', '.values()'],
    tooManyArguments: 500_000,
  },
  phrases,
  findWritten,
  numbered: (text) => `${text} + i`,
  findOperands: (call) => gather(call, operandsOf, false),
  findAssigned: (setup) => [
    ...new Set(
      parseInput(setup)?.body.flatMap((node) =>
        node.type === 'ExpressionStatement' && node.expression.type === 'AssignmentExpression'
          ? boundNames(node.expression.left)
          : boundNames(node),
      ),
    ),
  ],
  findStatements: (text) =>
    parseInput(text)?.body.map((node) => ({ ...spanOf(node), names: declaredBy(node) })) ?? [],
  findConstants(text) {
    const program = parseInput(text);
    return program === null ? [] : withLines(text, literalsIn(program, text, true));
  },
  findNames: (text) => gather(text, variableNamed),
  findCalls: (text, name) =>
    gather(text, (node) =>
      isCall(node) && lastName(node.callee) === name ? [textOf(node, text)] : [],
    ),
  drained: (iterator) => (/^\w+$/.test(iterator) ? `[...${iterator}]` : `[...(${iterator}\n)]`),
  writeTest,
  testAsCall,
};
