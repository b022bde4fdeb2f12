/** Reads what a Python function does with one of its variables. */
import type { SyntaxNode } from '@lezer/common';
import { FLOAT, INTEGER, listOf, TEXT, valuesOf, type Shape } from '../../signature';
import type { Uses } from '../../uses';
import { childrenOf, isAssigned, isKeyword } from '../syntax/tree';
import type { Module } from './modules';

/** What the reader must ask of the rest of the project. */
export interface Surroundings {
  /** A type says what the value is, so converting it lets nothing else in. */
  isTyped: boolean;
  typeOf(node: SyntaxNode): Shape;
  /** What a function of the project wants at this position, or under this keyword. */
  wantedBy(callee: string, place: number | string): Shape | undefined;
}

const CALLEES: [RegExp, Shape][] = [
  [/^(range|chr|divmod|bin|hex|oct|pow|math\.(gcd|isqrt|factorial|comb))$/, INTEGER],
  [/^(abs|round|float|int|math\.\w+)$/, FLOAT],
  [/^(ord|re\.\w+|os\.path\.\w+|json\.loads|.*\.(match|search|sub|findall|finditer))$/, TEXT],
  [/\.join$/, listOf(TEXT)],
];
/** These give the items of their argument. */
const PASSES_ITEMS = /^(sorted|reversed|list|tuple|set|iter|frozenset)$/;
const TAKES_ITEMS = /^(len|sum|min|max|any|all|zip|map|filter|enumerate|Counter|itertools\.\w+)$/;
const MOST_ALIASES = 4;
const NONE = valuesOf(['None']);

const isSame = (a: SyntaxNode | null, b: SyntaxNode): boolean =>
  a?.from === b.from && a.to === b.to;
const isLiteral = ({ name }: SyntaxNode): boolean => name === 'String' || name === 'Number';
const partsOf = (node: SyntaxNode | null): SyntaxNode[] =>
  childrenOf(node).filter(({ name }) => !/^([()[\]{},]|Comment)$/.test(name));

export const shapeOfLiteral = (text: string): Shape | undefined =>
  /^-?\d+$/.test(text)
    ? INTEGER
    : /^-?\.?\d/.test(text)
      ? FLOAT
      : /^["']/.test(text)
        ? TEXT
        : undefined;

export class UseReader {
  private aliases = 0;

  constructor(
    private readonly module: Module,
    /** The function, and the class in which a field that it sets may be read. */
    private readonly body: SyntaxNode,
    private readonly owner: SyntaxNode | undefined,
    private readonly surroundings: Surroundings,
  ) {}

  /** `name` is a variable, or a field such as `self.items`. */
  read(name: string, uses: Uses, scope = this.body): void {
    if (this.aliases >= MOST_ALIASES) return;
    this.aliases++;
    scope.cursor().iterate(({ node }) => {
      const isName = node.name === 'VariableName' || node.name === 'MemberExpression';
      if (isName && node.to - node.from === name.length && this.module.textOf(node) === name)
        if (!isKeyword(node)) this.note(node, uses);
    });
    this.aliases--;
  }

  private note(node: SyntaxNode, uses: Uses): void {
    const parent = node.parent!;
    const isFirst = isSame(parent.firstChild, node);
    if (/^((el)?if|while|not|and|or)$/.test(node.prevSibling?.name ?? ''))
      uses.allows.push('condition');
    if (parent.name === 'BinaryExpression') this.noteOperand(node, uses);
    else if (node.prevSibling?.name === 'in') this.noteLoop(node, [uses.item()]);
    else if (parent.name === 'ParenthesizedExpression') this.note(parent, uses);
    else if (parent.name === 'MemberExpression' && isFirst) this.noteMember(parent, uses);
    else if (parent.name === 'CallExpression' && isFirst)
      this.note(parent, uses.called(partsOf(parent.lastChild).length));
    else if (parent.name === 'ArgList') this.noteArgument(node, uses);
    else if (/^(Subscript|Slice)$/.test(parent.name)) uses.shapes.push(INTEGER);
    else if (parent.name === 'UpdateStatement') uses.shapes.push(INTEGER);
    else if (parent.name === 'AssignStatement' && node.prevSibling?.name === 'AssignOp') {
      const targets = partsOf(parent).filter(
        ({ name, from }) => from < node.from && !/^(AssignOp|TypeDef)$/.test(name),
      );
      // `x = x or []` and the like give no new name.
      if (!isSame(parent.lastChild, node)) return;
      if (targets.some((target) => this.isReassigned(target)))
        uses.aside(() => this.bind(targets, uses));
      else this.bind(targets, uses);
    }
  }

  /** It gets another value too, such as `None` for the best so far. */
  private isReassigned(target: SyntaxNode): boolean {
    let count = 0;
    this.body.cursor().iterate(({ node, name }) => {
      if (name === 'VariableName' && isAssigned(node))
        count += Number(this.module.textOf(node) === this.module.textOf(target));
    });
    return count > 1;
  }

  private noteMember(member: SyntaxNode, uses: Uses): void {
    const property = member.getChild('PropertyName');
    const call = member.parent!.name === 'CallExpression' ? member.parent! : undefined;
    if (property === null) {
      const [index] = partsOf(member.getChild('Subscript'));
      if (index?.name === 'String') return this.note(member, uses.key(this.inQuotes(index)));
      uses.isKeyed ||= index?.name !== 'Number' && index?.name !== 'Slice';
      const item = uses.item();
      return this.note(member, index?.name === 'Slice' ? uses : item);
    }
    const name = this.module.textOf(property);
    const [first] = partsOf(call?.lastChild ?? null);
    if (call && /^(get|pop)$/.test(name) && first?.name === 'String')
      return this.note(call, uses.key(this.inQuotes(first)));
    if (call?.prevSibling?.name === 'in' && name === 'items')
      this.noteLoop(call, [undefined, uses.item()]);
    if (call?.prevSibling?.name === 'in' && name === 'values') this.noteLoop(call, [uses.item()]);
    this.note(member, uses.member(name));
  }

  private noteOperand(node: SyntaxNode, uses: Uses): void {
    const [left, ...rest] = childrenOf(node.parent);
    const right = rest.pop()!;
    const operator = rest.map((part) => this.module.textOf(part)).join(' ');
    const other = isSame(left!, node) ? right : left!;
    const literals = (operator.endsWith('in') ? [other, ...partsOf(other)] : [other])
      .filter(isLiteral)
      .map((literal) => this.module.textOf(literal));
    const isDefault =
      operator === 'or' &&
      other === right &&
      (isLiteral(right) || /^(Array|Tuple|Dictionary)Expression$/.test(right.name));
    if (other.name === 'None' || isDefault) uses.allows.push(NONE);
    if (operator === 'and' || operator === 'or') uses.allows.push('condition');
    if (operator === 'or' || operator === 'and') return this.note(node.parent!, uses);
    if (operator.endsWith('in') && other === left) {
      if (other.name === 'String') uses.shapes.push(TEXT);
      return void uses.item();
    }
    if (/^([=!<>]=|[<>]|(not )?in)$/.test(operator)) uses.values.push(...literals);
    const isFormat = operator === '%' && other.name === 'String';
    const like = literals[0] && !isFormat ? shapeOfLiteral(literals[0]) : undefined;
    if (like) uses.shapes.push(like);
    else if (!isFormat && /^[-+*/%<>&|^]+=?$/.test(operator)) uses.shapes.push(INTEGER);
  }

  private noteArgument(node: SyntaxNode, uses: Uses): void {
    const call = node.parent!.parent!;
    if (call.name !== 'CallExpression') return;
    const callee = this.module.textOf(call.firstChild!);
    const given = partsOf(node.parent);
    const before = childrenOf(node.parent).filter(({ from }) => from < node.from);
    const position = before.filter(({ name }) => name === ',').length;
    const keyword = node.prevSibling?.name === 'AssignOp' && this.module.textOf(before.at(-2)!);
    if (node.prevSibling?.name === '*') return void uses.item();
    if (!this.surroundings.isTyped && given.length === 1)
      uses.allows.push(...this.allowedByConverting(node, callee));
    if (callee === 'isinstance' && position === 0 && given[1]) {
      const types = given[1].name === 'TupleExpression' ? partsOf(given[1]) : [given[1]];
      return void uses.tested.push(...types.map((type) => this.surroundings.typeOf(type)));
    }
    if (callee === 'callable' || keyword === 'key') return void uses.called(1);
    if (/^(map|filter)$/.test(callee) && position === 0) return void uses.called(1);
    if (/^(min|max)$/.test(callee) && given.length > 1) return void uses.shapes.push(INTEGER);
    if (!keyword && (PASSES_ITEMS.test(callee) || TAKES_ITEMS.test(callee))) {
      const item = uses.item();
      if (call.prevSibling?.name !== 'in' || call.parent!.name === 'BinaryExpression') return;
      if (callee === 'enumerate') this.noteLoop(call, [undefined, item]);
      if (PASSES_ITEMS.test(callee)) this.noteLoop(call, [item]);
      return;
    }
    const wanted =
      this.surroundings.wantedBy(callee, keyword || position) ??
      CALLEES.find(([names]) => names.test(callee))?.[1];
    if (wanted) uses.shapes.push(wanted);
  }

  private allowedByConverting(node: SyntaxNode, callee: string): Uses['allows'] {
    let statement = node;
    while (!statement.name.endsWith('Statement')) statement = statement.parent!;
    if (callee === 'str') return statement.name === 'RaiseStatement' ? [] : ['to-text'];
    const isReplaced = this.module.textOf(statement).startsWith(`${this.module.textOf(node)} = `);
    if (callee === 'iter' || (isReplaced && /^(list|tuple)$/.test(callee))) return ['iterator'];
    return isReplaced && /^(int|float)$/.test(callee) ? ['to-number'] : [];
  }

  /** `each` is for the loop's variables. One alone stands for all of them together. */
  private noteLoop(iterable: SyntaxNode, each: (Uses | undefined)[]): void {
    const targets: SyntaxNode[] = [];
    let node = iterable.prevSibling?.prevSibling;
    for (; node && node.name !== 'for'; node = node.prevSibling)
      if (node.name !== ',') targets.unshift(node);
    if (!node) return;
    if (each.length === 1) return this.bind(targets, each[0]!, iterable.parent!);
    each.forEach(
      (uses, at) => uses && this.bind(targets.slice(at, at + 1), uses, iterable.parent!),
    );
  }

  private bind(targets: SyntaxNode[], uses: Uses, scope = this.body): void {
    const [only] = targets;
    if (targets.length > 1)
      return targets.forEach((target, at) => this.bind([target], uses.part(at), scope));
    if (only?.name === 'TupleExpression') return this.bind(partsOf(only), uses, scope);
    const name = only ? this.module.textOf(only) : '';
    if (/^self\.\w+$/.test(name)) this.read(name, uses, this.owner);
    else if (only?.name === 'VariableName') this.read(name, uses, scope);
  }

  private inQuotes(literal: SyntaxNode): string {
    return this.module.textOf(literal).replace(/^\w*["']+|["']+$/g, '');
  }
}
