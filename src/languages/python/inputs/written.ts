import type { SyntaxNode } from '@lezer/common';
import type { Written, WrittenArgument } from '../../inputs';
import { childrenOf, isKeyword, treeOf } from '../syntax/tree';

/** `a.b.find` gives `find`. */
export function calleeOf({ firstChild }: SyntaxNode, text: string): string {
  const last = firstChild?.name === 'MemberExpression' ? firstChild.lastChild : firstChild;
  return last ? text.slice(last.from, last.to) : '';
}

/** An `assert`, a call such as `assert_equal`, or an `if` that only raises. */
export function isAssertion(node: SyntaxNode, text: string): boolean {
  if (node.name === 'CallExpression') return /^assert(_|[A-Z])/.test(calleeOf(node, text));
  if (node.name !== 'IfStatement') return node.name === 'AssertStatement';
  return node.getChildren('Body').every((body) => body.getChild('RaiseStatement') !== null);
}

function argumentsIn(list: SyntaxNode, text: string): WrittenArgument[] {
  const groups: SyntaxNode[][] = [[]];
  for (const node of childrenOf(list).slice(1, -1)) {
    if (node.name === ',') groups.push([]);
    else if (node.name !== 'Comment') groups.at(-1)!.push(node);
  }
  return groups.flatMap((parts) => {
    const [first] = parts;
    if (first === undefined) return [];
    const value = isKeyword(first) ? parts[2] : undefined;
    return {
      start: first.from,
      from: (value ?? first).from,
      to: parts.at(-1)!.to,
      keyword: value && text.slice(first.from, first.to),
      isSpread: first.name === '*' || first.name === '**',
    };
  });
}

export function findWritten(text: string): Written {
  const written: Written = { calls: [], variables: new Map(), assertions: [] };
  treeOf(text).iterate({
    enter({ node }) {
      const { name, from, to, lastChild: last } = node;
      if (isAssertion(node, text)) {
        written.assertions.push({ from, to });
        return false;
      }
      const isWhole = last?.firstChild?.name === '(' && last.lastChild?.name === ')';
      if (name === 'CallExpression' && isWhole && !last.getChild('for')) {
        written.calls.push({
          ...{ from, to },
          name: calleeOf(node, text),
          isMember: node.firstChild!.name === 'MemberExpression',
          inside: { from: last.from + 1, to: last.to - 1 },
          arguments: argumentsIn(last, text),
        });
      }
      if (name !== 'AssignStatement' || node.parent!.name !== 'Script') return true;
      const [target, sign, value, more] = childrenOf(node).filter((one) => one.name !== 'TypeDef');
      if (target?.name === 'VariableName' && sign?.name === 'AssignOp' && value && !more)
        written.variables.set(text.slice(target.from, target.to), {
          from: value.from,
          to: value.to,
        });
      return true;
    },
  });
  return written;
}
