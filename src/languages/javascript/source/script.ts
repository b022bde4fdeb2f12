import type * as t from '@babel/types';
import { isMainGuard } from '../../../core/script';
import type { FoundScript } from '../../language';
import { scriptOf, type TopLevelCall } from '../../top-level';
import { bare, boundNames, firstLine, isCall, isClass, isFunction, isMember } from './tree';
import { parentOf, textOf, walk, wrapped } from './tree';

function ownFunctions(node: t.Node): string[] {
  if ('declaration' in node) return node.declaration ? ownFunctions(node.declaration) : [];
  if (node.type === 'FunctionDeclaration') return boundNames(node.id ?? null);
  if (node.type !== 'VariableDeclaration') return [];
  return node.declarations.flatMap(({ id, init }) =>
    init && isFunction(bare(init)) ? boundNames(id) : [],
  );
}

/** Also `await main()` and `main().catch(…)`. */
function isStatement(node: t.Node): boolean {
  const parent = parentOf(wrapped(node));
  if (!parent || parent.type === 'ExpressionStatement') return parent !== undefined;
  const goesOn =
    /^(Await|Unary)Expression$/.test(parent.type) ||
    isMember(parent) ||
    (isCall(parent) && parent.callee === wrapped(node));
  return goesOn && isStatement(parent);
}

/** `(async () => { … })()`. Another function that is called at once is as often a library's wrapper. */
function runsAtOnce(node: t.Function): boolean {
  const parent = parentOf(wrapped(node));
  return node.async === true && !!parent && isCall(parent) && parent.callee === wrapped(node);
}

export function scriptIn(program: t.Program, text: string): FoundScript | null {
  const guard = program.body.findLast(
    (node) => node.type === 'IfStatement' && isMainGuard(textOf(node.test, text)),
  );
  const own = new Set(program.body.flatMap(ownFunctions));
  const calls: TopLevelCall[] = [];
  walk(program, (node) => {
    if (isFunction(node)) return runsAtOnce(node);
    if (isCall(node) && /^(Identifier|MemberExpression)$/.test(node.callee.type)) {
      // The end is enough, and a chain of calls may be as long as the file.
      const callee = textOf(node.callee, text).slice(-80);
      calls.push({ callee, isStatement: isStatement(node), isOwn: own.has(callee) });
    }
    return !isClass(node) && node.type !== 'CatchClause';
  });
  return scriptOf(text, guard && firstLine(guard), calls);
}
