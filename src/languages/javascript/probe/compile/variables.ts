import type * as t from '@babel/types';
import type { PlannedFrame, PlannedStep } from '../../source/plan';
import { boundNames, isFunction, isTypeOnly, parentOf, walk } from '../../source/tree';
import { walkOwn, type Draft } from './draft';

/** So that a function with thousands of variables does not make its code grow by their square. */
const MOST_VARIABLES = 100;
const MOST_GLOBALS = 50;

const withoutExport = (node: t.Node): t.Node =>
  node.type === 'ExportNamedDeclaration' && node.declaration ? node.declaration : node;

/** The variables that a node makes for the code inside it, of those declared before `position`. */
function declaredBy(scope: t.Node, position: number): string[] {
  const among = (statements: t.Node[]): string[] =>
    statements.flatMap((node) => (node.end! <= position ? boundNames(withoutExport(node)) : []));
  if (isFunction(scope)) return scope.params.flatMap(boundNames);
  switch (scope.type) {
    case 'Program':
    case 'BlockStatement':
    case 'StaticBlock':
      return among(scope.body);
    case 'SwitchStatement':
      return among(scope.cases.flatMap(({ consequent }) => consequent));
    case 'ForStatement':
      return scope.init?.type === 'VariableDeclaration' ? boundNames(scope.init) : [];
    case 'ForInStatement':
    case 'ForOfStatement':
      return scope.left.type === 'VariableDeclaration' ? boundNames(scope.left) : [];
    case 'CatchClause':
      return boundNames(scope.param ?? null);
    default:
      return [];
  }
}

interface Shared {
  /** `this`, and the variables of outer scopes that the function uses. */
  outer: string[];
  hoisted: { name: string; end: number }[];
}
const known = new WeakMap<PlannedFrame, Shared>();

function sharedBy(fn: PlannedFrame): Shared {
  const used = new Set<string>();
  walk(fn.node, (node) => {
    const parent = parentOf(node) as Partial<t.MemberExpression> | undefined;
    const isProperty = parent?.property === node && !parent.computed;
    if (node.type === 'Identifier' && !isProperty) used.add(node.name);
    if (node.type === 'ThisExpression') used.add('this');
  });
  const hoisted: Shared['hoisted'] = [];
  walkOwn(fn, (node) => {
    if (
      node.type !== 'VariableDeclarator' ||
      (parentOf(node) as t.VariableDeclaration).kind !== 'var'
    )
      return;
    hoisted.push(...boundNames(node.id).map((name) => ({ name, end: node.end! })));
  });
  const outer = used.has('this') && fn.node.type !== 'Program' ? ['this'] : [];
  for (let scope = parentOf(fn.node); scope; scope = parentOf(scope)) {
    outer.push(...declaredBy(scope, Infinity).filter((name) => used.has(name)));
  }
  return { outer, hoisted };
}

/** The variables to show just before a step. `again` is for a loop's later tests. */
export function variablesAt({ node }: PlannedStep, fn: PlannedFrame, again: boolean): string[] {
  if (!known.has(fn)) known.set(fn, sharedBy(fn));
  const { outer, hoisted } = known.get(fn)!;
  const position = again || node.type === 'DoWhileStatement' ? node.end! : node.start!;
  const own: string[] = [];
  const innermost = again || node.type === 'CatchClause' ? node : parentOf(node);
  for (let scope = innermost; scope; scope = parentOf(scope)) {
    // Inside `with`, reading any name could run a getter.
    if (scope.type === 'WithStatement') return [];
    const isInside = scope.start! >= fn.node.start! && scope.end! <= fn.node.end!;
    if (scope.type === 'Program' ? scope === fn.node : isInside)
      own.unshift(...declaredBy(scope, position));
  }
  const vars = hoisted.filter(({ end }) => end <= position).map(({ name }) => name);
  return [...new Set([...own, ...vars, ...outer])].slice(0, MOST_VARIABLES);
}

/** Hands the probe a way to read the variables at the top of the file, and these imports. */
export function addGlobals(draft: Draft, file: string, imported: string[]): void {
  const { program } = draft.plan;
  const declared = program.body.map(withoutExport).filter((node) => !isTypeOnly(node));
  const names = [...new Set([...declared.flatMap(boundNames), ...imported])].slice(0, MOST_GLOBALS);
  if (names.length === 0) return;
  const given = `${JSON.stringify(file)},${JSON.stringify(names)},[${names.map((name) => `()=>${name}`).join()}]`;
  draft.atStartOf(program, `__ft.globals&&__ft.globals(${given});`);
}
