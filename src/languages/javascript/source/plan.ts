import type * as t from '@babel/types';
import type { Clause, Outline, OutlineFunction, Statement } from '../../../core/outline';
import { TOP_OWNER } from '../../../core/scope';
import { givenName, lastName, qualifiedName } from './names';
import {
  bare,
  childrenOf,
  findToken,
  firstLine,
  isCall,
  isFunction,
  lastLine,
  parentOf,
  wrapped,
} from './tree';

/** A file's outline, with the syntax behind each item. Everything that is instrumented is here. */
export interface Plan {
  text: string;
  program: t.Program;
  functions: PlannedFunction[];
  /** The top level, if it takes steps, as a script's does. */
  top: PlannedFrame | null;
  steps: PlannedStep[];
  outline: Outline;
}

/** Code that takes steps in a frame of its own. */
export interface PlannedFrame {
  node: t.Function | t.StaticBlock | t.Program;
  /** Among the outline's functions. The top level has -1. */
  index: number;
  item: OutlineFunction;
  steps: PlannedStep[];
  suspensions: (t.AwaitExpression | t.YieldExpression)[];
}

export interface PlannedFunction extends PlannedFrame {
  node: t.Function | t.StaticBlock;
}

export interface PlannedStep {
  /** A statement or clause, or the expression that is a named arrow's body. */
  node: t.Node;
  index: number;
  item: Statement;
  owner: PlannedFrame | null;
}

interface Context {
  owner: PlannedFrame | null;
  /** The compound statement around this place, and which of its blocks. */
  parent: number | null;
  arm?: Statement['arm'];
  /** The statement whose own text this is. */
  step: PlannedStep | null;
  /** Within an arrow's expression body that has no step. */
  inline: boolean;
}

const KINDS: Partial<Record<t.Node['type'], Statement['kind']>> = {
  ExpressionStatement: 'simple',
  VariableDeclaration: 'simple',
  DebuggerStatement: 'simple',
  ReturnStatement: 'return',
  ThrowStatement: 'raise',
  BreakStatement: 'break',
  ContinueStatement: 'continue',
  IfStatement: 'if',
  ForStatement: 'loop',
  ForInStatement: 'loop',
  ForOfStatement: 'loop',
  WhileStatement: 'loop',
  DoWhileStatement: 'do-while',
  TryStatement: 'try',
  CatchClause: 'except',
  WithStatement: 'with',
  SwitchStatement: 'switch',
  SwitchCase: 'case',
};

/** Methods that have called their callback for the last time when they return. */
const CALLS_AT_ONCE =
  /^(map|filter|flatMap|forEach|reduce(Right)?|some|every|find(Last)?(Index)?|sort|toSorted|replace(All)?|from|groupBy)$/;

function kindOf(node: t.Node): Statement['kind'] | undefined {
  const parent = parentOf(node);
  if (node.type === 'SwitchCase' && !node.test) return undefined;
  if (parent?.type === 'IfStatement' && node.type === 'IfStatement' && parent.alternate === node) {
    return 'elif';
  }
  const inHeader = parent?.type.startsWith('For') && (parent as t.For).body !== node;
  return inHeader ? undefined : KINDS[node.type];
}

/** The statement with its labels. */
export function labelled(node: t.Node): t.Node {
  const parent = parentOf(node);
  return parent?.type === 'LabeledStatement' ? labelled(parent) : node;
}

export const bodyOf = ({ node }: PlannedFrame): t.Node =>
  node.type === 'StaticBlock' || node.type === 'Program' ? node : node.body;

const ownerIndex = ({ owner }: Context): number | null =>
  owner === null || owner.index < 0 ? null : owner.index;

function topLevelOf(node: t.Program): PlannedFrame {
  const item = { ...TOP_OWNER, startLine: 1, headerEnd: 1, endLine: lastLine(node), parent: null };
  return { node, index: -1, item, steps: [], suspensions: [] };
}

export function planOf(ast: t.File, text: string, stepsAtTop = false): Plan {
  const top = stepsAtTop ? topLevelOf(ast.program) : null;
  const functions: PlannedFunction[] = [];
  const steps: PlannedStep[] = [];
  const clauses: Clause[] = [];

  /** The line of a token that follows a node. */
  const lineAfter = (node: t.Node, token: string): number => {
    const gap = text.slice(node.end!, findToken(text, token, node.end!));
    return lastLine(node) + gap.split('\n').length - 1;
  };

  function headerEndOf(node: t.Node): number {
    switch (node.type) {
      case 'IfStatement':
      case 'WhileStatement':
        return lineAfter(node.test, ')');
      case 'ForInStatement':
      case 'ForOfStatement':
        return lineAfter(node.right, ')');
      case 'ForStatement': {
        const last = node.update ?? node.test ?? node.init;
        return last ? lineAfter(last, ')') : firstLine(node);
      }
      case 'WithStatement':
        return lineAfter(node.object, ')');
      case 'SwitchStatement':
        return lineAfter(node.discriminant, ')');
      case 'SwitchCase':
        return lastLine(node.test!);
      case 'CatchClause':
        return node.param ? lastLine(node.param) : firstLine(node);
      case 'TryStatement':
        return firstLine(node);
      default:
        return lastLine(node);
    }
  }

  function addStep(node: t.Node, kind: Statement['kind'], context: Context): PlannedStep {
    const start = firstLine(bare(node));
    const item: Statement = {
      kind,
      line: node.type === 'DoWhileStatement' ? lineAfter(node.body, 'while') : start,
      startLine: labelled(node) === node ? start : firstLine(labelled(node)),
      headerEnd: headerEndOf(node),
      endLine: lastLine(node),
      parent: context.parent,
      ...(context.arm && { arm: context.arm }),
      owner: ownerIndex(context),
      calls: [],
    };
    const step = { node, index: steps.length, item, owner: context.owner };
    steps.push(step);
    context.owner?.steps.push(step);
    return step;
  }

  function visitFunction(node: t.Function | t.StaticBlock, context: Context): void {
    const body = node.type === 'StaticBlock' ? node : node.body;
    const line = firstLine('key' in node ? node.key : node);
    const hasBlock = body.type === 'BlockStatement' || body.type === 'StaticBlock';
    const item: OutlineFunction = {
      name: qualifiedName(node),
      line,
      startLine: firstLine(node),
      headerEnd: hasBlock ? firstLine(body) : Math.max(line, firstLine(bare(body)) - 1),
      endLine: lastLine(node),
      parent: ownerIndex(context),
    };
    const owner: PlannedFunction = {
      node,
      index: functions.length,
      item,
      steps: [],
      suspensions: [],
    };
    functions.push(owner);
    const inside: Context = { owner, parent: null, step: null, inline: false };
    for (const child of childrenOf(node)) {
      // A computed key or a decorator runs in the function around this one.
      if (child.type === 'Decorator' || ('key' in node && child === node.key))
        visit(child, context);
      else if (child !== body || hasBlock) visit(child, inside);
      else visit(child, { ...inside, step: addStep(child, 'return', inside) });
    }
  }

  function visitStatement(node: t.Node, kind: Statement['kind'], context: Context): void {
    const step = addStep(node, kind, context);
    const inside: Context = { owner: context.owner, parent: step.index, step, inline: false };
    if (node.type === 'DoWhileStatement') {
      clauses.push({ kind: 'do', line: firstLine(node), endLine: lastLine(node.body) });
    }
    for (const child of childrenOf(node)) {
      const endLine = lastLine(child);
      let arm: Statement['arm'];
      if (node.type === 'IfStatement' && child === node.alternate) {
        arm = 'else';
        const line = lineAfter(node.consequent, 'else');
        const isElseIf = child.type === 'IfStatement' && firstLine(child) === line;
        if (!isElseIf) clauses.push({ kind: arm, line, endLine });
      } else if (node.type === 'TryStatement' && child === node.finalizer) {
        arm = 'finally';
        clauses.push({ kind: arm, line: lineAfter(node.handler ?? node.block, arm), endLine });
      } else if (child.type === 'SwitchCase' && !child.test) {
        arm = 'default';
        clauses.push({ kind: arm, line: firstLine(child), endLine });
      }
      visit(child, arm ? { ...inside, arm } : inside);
    }
  }

  function visit(node: t.Node, context: Context): void {
    const kind = kindOf(node);
    if (kind) return visitStatement(node, kind, context);
    const item = context.step?.item;
    if (node.type === 'ArrowFunctionExpression' && node.body.type !== 'BlockStatement') {
      if (givenName(node) !== null) return visitFunction(node, context);
      const user = parentOf(wrapped(node))!;
      const atOnce = isCall(user) && CALLS_AT_ONCE.test(lastName(user.callee) ?? '');
      if (item) item.inline = atOnce && !node.async && item.inline !== 'later' ? 'now' : 'later';
      context = { ...context, inline: true };
    } else if (isFunction(node) || node.type === 'StaticBlock') {
      return visitFunction(node, context);
    } else if (node.type === 'ClassDeclaration') {
      context = { ...context, step: null };
    } else if (isCall(node) || node.type === 'TaggedTemplateExpression') {
      const name = lastName(isCall(node) ? node.callee : node.tag);
      if (name !== null && item && !item.calls.includes(name)) item.calls.push(name);
    } else if (node.type === 'AwaitExpression' || node.type === 'YieldExpression') {
      if (!context.inline) context.owner?.suspensions.push(node);
      if (!context.inline && item) item.suspends = true;
    }
    for (const child of childrenOf(node)) visit(child, context);
  }

  visit(ast.program, { owner: top, parent: null, step: null, inline: false });
  for (const { node, item } of steps) {
    if (node.type === 'ForOfStatement' && node.await) item.suspends = true;
  }
  const outline: Outline = {
    statements: steps.map(({ item }) => item),
    clauses,
    functions: functions.map(({ item }) => item),
  };
  return { text, program: ast.program, functions, top, steps, outline };
}
