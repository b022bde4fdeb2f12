/** Reads what a JavaScript function does with one of its variables. */
import type * as t from '@babel/types';
import { FLOAT, INTEGER, listOf, mapOf, TEXT, valuesOf, type Shape } from '../../signature';
import { Uses } from '../../uses';
import { keyName, pathOf } from '../source/names';
import {
  bare,
  isCall,
  isFunction,
  isMember,
  parentOf,
  textOf,
  walk,
  wrapped,
} from '../source/tree';
import type { Call, Member } from '../source/tree';
import { builtinType } from './builtins';

/** What the reader must ask of the rest of the project. */
export interface Surroundings {
  /** A type says what the value is, so converting it lets nothing else in. */
  isTyped: boolean;
  typeNamed(name: string): Shape;
  /** What a function of the project wants at this position. */
  wantedBy(callee: string, position: number): Shape | undefined;
}

const CALLEES: [RegExp, Shape][] = [
  [/^(Math\.\w+|Number\.is\w+|isNaN|isFinite)$/, FLOAT],
  [/^(parse(Int|Float)|JSON\.parse|RegExp|(en|de)codeURI\w*)$|\.(test|exec)$/, TEXT],
  [/^Object\.(keys|values|entries|assign|hasOwn)$/, mapOf()],
  [/^(Array\.from|Set)$/, listOf()],
  [/^Array$|\.(slice|repeat|pad(Start|End)|toFixed|substring|splice)$/, INTEGER],
];
/** Their callbacks take an item first. */
const VISITS_ITEMS = /^(map|filter|flatMap|forEach|some|every|find\w*|sort|toSorted)$/;
const MOST_ALIASES = 4;
const [NULL, UNDEFINED, NAN] = [valuesOf(['null']), valuesOf(['undefined']), valuesOf(['NaN'])];
/** What a function with such a name shows the code to be ready for. */
const READY_FOR: [RegExp, Uses['allows']][] = [
  [/(^|\.)is(NaN|Finite)$/, [NAN]],
  [/(^|\.)is(Nil|Nullish|Nothing)$/, [NULL, UNDEFINED]],
  [/(^|\.)isArrayLike\w*$/, [valuesOf(['{ length: 2, 0: 1, 1: 2 }'])]],
];
const CONVERSIONS: [RegExp, Uses['allows']][] = [
  [/^(String|toString)$/, ['to-text']],
  [/^to(Integer|Number|Finite|Length)$/, ['to-number']],
];
const COUNTER = /^(\+\+|--)?([ijn]|\w*index|idx)(\+\+|--)?$/i;

export function shapeOfLiteral(node: t.Node): Shape | undefined {
  if (node.type === 'NumericLiteral') return Number.isInteger(node.value) ? INTEGER : FLOAT;
  if (node.type === 'UnaryExpression') return shapeOfLiteral(node.argument);
  if (node.type === 'ArrayExpression') return listOf();
  return builtinType(/^(String|Boolean|RegExp|BigInt)Literal$/.exec(node.type)?.[1] ?? '');
}

/** What a test of the node's value shows the code to be ready for. */
function allowedBy(node: t.Node, parent: t.Node, text: string): Uses['allows'] {
  const isCondition =
    ('test' in parent && parent.test === node && parent.type !== 'SwitchCase') ||
    (parent.type === 'UnaryExpression' && parent.operator === '!') ||
    (parent.type === 'LogicalExpression' && parent.operator === '&&');
  if (isCondition) return ['condition'];
  if (parent.type === 'LogicalExpression' && parent.left === node) {
    if (parent.operator === '??') return [NULL, UNDEFINED];
    // `a || b` gives a default, unless it is itself a test.
    const whole = wrapped(parent);
    const isTest = allowedBy(whole, parentOf(whole)!, text).includes('condition');
    return isTest ? ['condition'] : [NULL, UNDEFINED, 'condition'];
  }
  if ('optional' in parent && parent.optional && parent.start === node.start)
    return [NULL, UNDEFINED];
  if (parent.type !== 'BinaryExpression' || !/^[=!]=/.test(parent.operator)) return [];
  const other = textOf(parent.left === node ? parent.right : parent.left, text);
  if (other === textOf(node, text)) return [NAN];
  if (/^(true|false)$/.test(other)) return [UNDEFINED, 'condition'];
  if (!/^(null|undefined|void 0)$/.test(other)) return [];
  return parent.operator.length === 2 ? [NULL, UNDEFINED] : [other === 'null' ? NULL : UNDEFINED];
}

const isThrown = (node: t.Node | undefined): boolean =>
  node !== undefined && (node.type === 'ThrowStatement' || isThrown(parentOf(node)));

export class UseReader {
  private aliases = 0;

  constructor(
    private readonly text: string,
    /** The function, and those in which a field that it sets may be read. */
    private readonly body: t.Node,
    private readonly siblings: t.Node[],
    private readonly surroundings: Surroundings,
  ) {}

  /** Reads the uses of whatever a parameter, or the left side of an assignment, binds. */
  bind(pattern: t.Node | null | undefined, uses: Uses, scope = this.body): void {
    if (!pattern || this.aliases >= MOST_ALIASES) return;
    switch (pattern.type) {
      case 'AssignmentPattern':
        uses.shapes.push(...[shapeOfLiteral(pattern.right) ?? []].flat());
        uses.allows.push(UNDEFINED);
        return this.bind(pattern.left, uses, scope);
      case 'TSParameterProperty':
        return this.bind(pattern.parameter, uses, scope);
      case 'RestElement':
        return this.bind(pattern.argument, uses, scope);
      case 'VariableDeclaration':
        return this.bind(pattern.declarations[0]?.id, uses, scope);
      case 'ArrayPattern':
        return pattern.elements.forEach((item, at) => this.bind(item, uses.part(at), scope));
      case 'ObjectPattern':
        for (const field of pattern.properties) {
          const name = field.type === 'ObjectProperty' && keyName(field.key, field.computed);
          if (name) this.bind(field.value, uses.member(name), scope);
        }
        return;
      default:
        this.read(pattern, uses, scope);
    }
  }

  /** `bound` is a variable, or a field such as `this.items`. */
  private read(bound: t.Node, uses: Uses, scope: t.Node): void {
    const name = pathOf(bound)?.join('.') ?? '';
    const isField = /^this\.[^.]+$/.test(name);
    if (!isField && bound.type !== 'Identifier') return;
    this.aliases++;
    for (const each of isField ? this.siblings : [scope]) {
      walk(each, (node) => {
        if (node.type === bound.type && pathOf(node)?.join('.') === name) this.note(node, uses);
      });
    }
    this.aliases--;
  }

  private note(inner: t.Node, uses: Uses): void {
    const node = wrapped(inner);
    const parent = parentOf(node)!;
    uses.allows.push(...allowedBy(node, parent, this.text));
    if (isMember(parent)) {
      if (parent.object === node) this.noteMember(parent, uses);
      else if (parent.computed) uses.shapes.push(TEXT, INTEGER);
    } else if (isCall(parent)) this.noteCall(parent, node, uses);
    else if (parent.type === 'BinaryExpression') this.noteOperand(parent, node, uses);
    else if (/^(Logical|Await)Expression$/.test(parent.type)) this.note(parent, uses);
    else if (parent.type === 'ForOfStatement' && parent.right === node)
      this.bind(parent.left, uses.item(), parent.body);
    else if (parent.type === 'ForInStatement' && parent.right === node) uses.shapes.push(mapOf());
    else if (parent.type === 'SpreadElement')
      uses.shapes.push(parentOf(parent)?.type === 'ObjectExpression' ? mapOf() : listOf());
    else if (parent.type === 'UpdateExpression') uses.shapes.push(INTEGER);
    else if (parent.type === 'VariableDeclarator' && parent.init === node)
      this.bind(parent.id, uses);
    else if (parent.type === 'AssignmentExpression' && /^[-+*/%]=$/.test(parent.operator))
      uses.shapes.push(INTEGER);
    else if (parent.type === 'AssignmentExpression' && parent.right === node) {
      // A variable has had another value before, such as `null` for the best so far.
      if (isMember(parent.left)) this.bind(parent.left, uses);
      else uses.aside(() => this.bind(parent.left, uses));
    } else if (parent.type === 'SwitchStatement') {
      for (const { test } of parent.cases) if (test) this.noteValue(test, uses);
    } else if (parent.type === 'UnaryExpression' && parent.operator === 'typeof') {
      const [, name] = /["'](\w+)["']/.exec(textOf(parentOf(parent)!, this.text)) ?? [];
      uses.tested.push(...[builtinType(name ?? '') ?? []].flat());
    }
  }

  private noteMember(member: Member, uses: Uses): void {
    const { property, computed } = member;
    const name = property.type === 'NumericLiteral' ? null : keyName(property, computed);
    if (name === null) {
      if (COUNTER.test(textOf(property, this.text)) && this.isKept(member))
        return this.note(member, uses.item());
      uses.isKeyed ||= property.type === 'Identifier' && !COUNTER.test(property.name);
      // A test of it asks whether there is such an item.
      return uses.item().aside(() => this.note(member, uses.item()));
    }
    const call = parentOf(member)!;
    const callback = isCall(call) && call.callee === member ? call.arguments[0] : undefined;
    if (callback && isFunction(callback) && (VISITS_ITEMS.test(name) || name === 'reduce'))
      this.bind(callback.params[name === 'reduce' ? 1 : 0], uses.item(), callback.body);
    this.note(member, uses.member(name));
  }

  /** It is what a variable begins with, as a loop's item is. */
  private isKept(node: t.Node): boolean {
    return parentOf(wrapped(node))?.type === 'VariableDeclarator';
  }

  private noteCall(call: Call, node: t.Node, uses: Uses): void {
    if (call.callee === node) return this.note(call, uses.called(call.arguments.length));
    const callee = textOf(call.callee, this.text);
    const method = callee.split('.').at(-1)!;
    if (/^(Array\.)?isArray$/.test(callee)) return void uses.tested.push(listOf());
    for (const [names, allows] of [...READY_FOR, ...(this.surroundings.isTyped ? [] : CONVERSIONS)])
      if (names.test(callee) && !isThrown(call)) uses.allows.push(...allows);
    // Its default gives back the item, so a test of its result is one of the item.
    if (callee === 'iteratee' && this.isKept(call)) {
      const result = new Uses();
      this.note(call, result);
      uses.allows.push(...result.allows);
    }
    if (callee.includes('.') && VISITS_ITEMS.test(method)) return void uses.called(2);
    const wanted =
      this.surroundings.wantedBy(callee, call.arguments.indexOf(node as t.Expression)) ??
      CALLEES.find(([names]) => names.test(callee))?.[1];
    if (wanted) uses.shapes.push(wanted);
  }

  private noteOperand(
    { left, operator, right }: t.BinaryExpression,
    node: t.Node,
    uses: Uses,
  ): void {
    const other = bare(left === node ? right : left);
    if (operator === 'instanceof') {
      if (left === node) uses.tested.push(this.surroundings.typeNamed(textOf(other, this.text)));
    } else if (operator === 'in') uses.shapes.push(left === node ? TEXT : mapOf());
    else if (/^[=!]=/.test(operator)) this.noteValue(other, uses);
    else if (operator === '+') uses.shapes.push(shapeOfLiteral(other) ?? INTEGER);
    else {
      if (/^[<>]=?$/.test(operator)) this.noteValue(other, uses);
      uses.shapes.push(INTEGER);
    }
  }

  private noteValue(node: t.Node, uses: Uses): void {
    if (node.type !== 'StringLiteral' && node.type !== 'NumericLiteral') return;
    uses.values.push(JSON.stringify(node.value));
    uses.shapes.push(shapeOfLiteral(node)!);
  }
}
