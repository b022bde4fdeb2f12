import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import {
  needsCode,
  notAnExpression,
  variable,
  type ReadExpression,
  type Visible,
} from '../../expressions';
import { isBroken } from '../inputs/literals';
import { childrenOf } from '../syntax/tree';
import { binary, unary } from './arithmetic';
import { COMPARISONS } from './comparisons';
import { FUNCTIONS, METHODS } from './functions';
import { attribute, item, slice } from './parts';
import { fromSource, isTrue, made, recordOf, unknown, valueOf, type Value } from './values';

type Read = (visible: Visible) => Value;
/** An operand, or an operator's word. */
type Piece = Read | string;

const LOGICAL = /^(and|or|not|in|is|CompareOp)$/;

/** The runs between the items that `divides` picks. */
function split<Item>(items: Item[], divides: (item: Item) => boolean): Item[][] {
  const runs: Item[][] = [[]];
  for (const one of items) {
    if (divides(one)) runs.push([]);
    else runs.at(-1)!.push(one);
  }
  return runs;
}

class Compiler {
  constructor(private readonly text: string) {}

  /** One expression, or the tuple that commas make of several. */
  commaList(nodes: SyntaxNode[]): Read {
    return nodes.length === 1 ? this.compile(nodes[0]!) : this.collection('tuple', nodes);
  }

  private textOf({ from, to }: SyntaxNode): string {
    return this.text.slice(from, to);
  }

  private compile(node: SyntaxNode): Read {
    const [code, parts] = [this.textOf(node), childrenOf(node)];
    switch (node.name) {
      case 'VariableName':
        return (visible) => valueOf(variable(visible, code), visible);
      case 'Number':
      case 'String':
      case 'Boolean':
      case 'None': {
        const value = fromSource(code);
        if (value === undefined) break;
        return () => value;
      }
      case 'ParenthesizedExpression':
        return this.commaList(parts.slice(1, -1));
      case 'TupleExpression':
        return this.collection('tuple', parts.slice(1, -1));
      case 'ArrayExpression':
        return this.collection('list', parts.slice(1, -1));
      case 'UnaryExpression':
      case 'BinaryExpression':
      case 'ConditionalExpression':
        return this.conditional(this.piecesOf(node));
      case 'MemberExpression':
        return this.member(parts, code);
      case 'CallExpression':
        return this.call(parts[0]!, childrenOf(parts[1]!).slice(1, -1), code);
      default:
        break;
    }
    throw needsCode(code);
  }

  private each(nodes: SyntaxNode[]): (visible: Visible) => Value[] {
    const reads = nodes.filter(({ name }) => name !== ',').map((node) => this.compile(node));
    return (visible) => reads.map((read) => read(visible));
  }

  private collection(like: 'list' | 'tuple', nodes: SyntaxNode[]): Read {
    const items = this.each(nodes);
    return (visible) => made(like, items(visible));
  }

  private member([first, opener, ...rest]: SyntaxNode[], code: string): Read {
    const holder = this.compile(first!);
    if (opener!.name === '.') {
      const name = this.textOf(rest[0]!);
      return (visible) => attribute(holder(visible), name, code);
    }
    const inside = opener!.name === 'Subscript' ? childrenOf(opener!).slice(1, -1) : [];
    if (inside.length !== 1 || inside[0]!.name !== 'Slice') {
      const key = this.commaList(inside);
      return (visible) => item(holder(visible), key(visible));
    }
    const bounds = split(childrenOf(inside[0]!), ({ name }) => name === ':').map(([bound]): Read =>
      bound ? this.compile(bound) : () => null,
    );
    return (visible) =>
      slice(
        holder(visible),
        bounds.map((bound) => bound(visible)),
      );
  }

  private call(callee: SyntaxNode, given: SyntaxNode[], code: string): Read {
    const isMethod = callee.lastChild?.name === 'PropertyName';
    const name = this.textOf(isMethod ? callee.lastChild! : callee);
    const isSimple = given.every((node, at) => (node.name === ',') === (at % 2 === 1));
    if (!(isMethod ? METHODS : FUNCTIONS).has(name) || !isSimple) throw needsCode(code);
    const [holder, read] = [isMethod && this.compile(callee.firstChild!), this.each(given)];
    return (visible) => {
      const builtin = holder ? METHODS.get(name)!(holder(visible)) : FUNCTIONS.get(name);
      // The program may have its own function of that name.
      if (!builtin || (!holder && visible.get(name))) throw needsCode(code);
      const values = read(visible);
      const result = builtin(values);
      if (result === undefined) throw unknown(`${name}()`, ...values);
      return result;
    };
  }

  /** The parser nests `not`, `if` and chains of comparisons otherwise than Python, so they are laid flat. */
  private piecesOf(node: SyntaxNode): Piece[] {
    const parts = childrenOf(node);
    if (node.name === 'ConditionalExpression' || parts.some(({ name }) => LOGICAL.test(name))) {
      return parts.flatMap((part) => {
        if (/^(Unary|Binary|Conditional)Expression$/.test(part.name)) return this.piecesOf(part);
        const isWord = LOGICAL.test(part.name) || part.name === 'if' || part.name === 'else';
        return isWord ? this.textOf(part) : this.compile(part);
      });
    }
    const [operator, right] = [this.textOf(parts.at(-2)!), this.compile(parts.at(-1)!)];
    if (parts.length === 2) return [(visible) => unary(operator, right(visible))];
    const left = this.compile(parts[0]!);
    return [(visible) => binary(left(visible), operator, right(visible))];
  }

  private conditional(pieces: Piece[]): Read {
    const [at, otherwise] = [pieces.indexOf('if'), pieces.indexOf('else')];
    if (at < 0) return this.logical(pieces, 'or');
    const yes = this.logical(pieces.slice(0, at), 'or');
    const test = this.logical(pieces.slice(at + 1, otherwise), 'or');
    const no = this.conditional(pieces.slice(otherwise + 1));
    return (visible) => (isTrue(test(visible)) ? yes : no)(visible);
  }

  private logical(pieces: Piece[], word: 'or' | 'and'): Read {
    return split(pieces, (piece) => piece === word)
      .map((run) => (word === 'or' ? this.logical(run, 'and') : this.comparison(run)))
      .reduceRight((right, left) => (visible) => {
        const value = left(visible);
        return isTrue(value) === (word === 'or') ? value : right(visible);
      });
  }

  private comparison(pieces: Piece[]): Read {
    if (pieces[0] === 'not') {
      const inner = this.comparison(pieces.slice(1));
      return (visible) => !isTrue(inner(visible));
    }
    const [first, ...others] = pieces.filter((piece) => typeof piece !== 'string');
    const words = split(pieces, (piece) => typeof piece !== 'string').slice(1, -1);
    const tests = words.map((run) => COMPARISONS[run.join(' ')]);
    if (!first || tests.includes(undefined)) throw notAnExpression('Python');
    if (tests.length === 0) return first;
    return (visible) => {
      let left = first(visible);
      return tests.every((test, at) => test!(left, (left = others[at]!(visible))));
    };
  }
}

export const readExpression: ReadExpression = (given) => {
  const text = given.trim();
  const tree = parser.parse(text);
  const [statement, ...more] = childrenOf(tree.topNode);
  if (!statement || more.length > 0 || isBroken(tree)) throw notAnExpression('Python');
  if (statement.name !== 'ExpressionStatement') throw needsCode(text);
  const read = new Compiler(text).commaList(childrenOf(statement));
  return {
    value: (visible) => recordOf(read(visible)),
    isTrue: (visible) => isTrue(read(visible)),
  };
};
