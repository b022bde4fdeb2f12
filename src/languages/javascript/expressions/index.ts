import { parseExpression } from '@babel/parser';
import type * as t from '@babel/types';
import { orNothing } from '../../../core/errors';
import {
  needsCode,
  notAnExpression,
  notRecorded,
  variable,
  type ReadExpression,
  type Visible,
} from '../../expressions';
import { isMember, textOf } from '../source/tree';
import { binary, BINARY, UNARY } from './operators';
import { FUNCTIONS, hasProperty, method, METHODS, property } from './parts';
import { isTrue, made, recordOf, valueOf, type Value } from './values';

type Read = (visible: Visible) => Value;

/** What a chain gives once a `?.` in it has met nothing. */
const SKIPPED = Symbol('skipped');
type Link = (visible: Visible) => Value | typeof SKIPPED;

const CONSTANTS = new Map(Object.entries({ undefined, NaN, Infinity }));

class Compiler {
  constructor(private readonly text: string) {}

  compile(node: t.Node): Read {
    const code = textOf(node, this.text);
    switch (node.type) {
      case 'Identifier':
      case 'ThisExpression':
        return (visible) =>
          CONSTANTS.has(code) && !visible.get(code)
            ? CONSTANTS.get(code)
            : valueOf(variable(visible, code), visible);
      case 'NumericLiteral':
      case 'StringLiteral':
      case 'BooleanLiteral':
        return () => node.value;
      case 'BigIntLiteral':
        return () => BigInt(node.value);
      case 'NullLiteral':
        return () => null;
      case 'ParenthesizedExpression':
      case 'TSNonNullExpression':
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
        return this.compile(node.expression);
      case 'TemplateLiteral': {
        const values = this.each(node.expressions);
        const [first, ...rest] = node.quasis.map(({ value }) => value.cooked);
        return (visible) =>
          values(visible).reduce<Value>(
            (text, value, at) => binary(binary(text, '+', value), '+', rest[at]),
            first,
          );
      }
      case 'ArrayExpression': {
        if (!node.elements.every((element) => element !== null)) break;
        const items = this.each(node.elements);
        return (visible) => made(items(visible));
      }
      case 'UnaryExpression': {
        const [work, operand] = [UNARY[node.operator], this.compile(node.argument)];
        if (!work) break;
        return (visible) => work(operand(visible));
      }
      case 'BinaryExpression': {
        const [left, right] = [this.compile(node.left), this.compile(node.right)];
        if (node.operator === 'in') return (visible) => hasProperty(left(visible), right(visible));
        if (!BINARY[node.operator]) break;
        return (visible) => binary(left(visible), node.operator, right(visible));
      }
      case 'LogicalExpression': {
        const [left, right] = [this.compile(node.left), this.compile(node.right)];
        return (visible) => {
          const value = left(visible);
          const stands =
            node.operator === '??' ? value != null : isTrue(value) === (node.operator === '||');
          return stands ? value : right(visible);
        };
      }
      case 'ConditionalExpression': {
        const test = this.compile(node.test);
        const [yes, no] = [this.compile(node.consequent), this.compile(node.alternate)];
        return (visible) => (isTrue(test(visible)) ? yes : no)(visible);
      }
      default: {
        const chain = this.link(node);
        if (!chain) break;
        return (visible) => {
          const value = chain(visible);
          return value === SKIPPED ? undefined : value;
        };
      }
    }
    throw needsCode(code);
  }

  private each(nodes: t.Node[]): (visible: Visible) => Value[] {
    const reads = nodes.map((node) => this.compile(node));
    return (visible) => reads.map((read) => read(visible));
  }

  /** Undefined for what is neither a property nor a call that only reads. */
  private link(node: t.Node): Link | undefined {
    const code = textOf(node, this.text);
    if (node.type === 'TSNonNullExpression') return this.link(node.expression);
    if (isMember(node)) {
      const name = textOf(node.property, this.text);
      const key = node.computed ? this.compile(node.property) : () => name;
      return this.after(node, (holder, visible) => {
        if (node.property.type === 'PrivateName') throw notRecorded(code);
        return property(holder, key(visible), code);
      });
    }
    if (node.type !== 'CallExpression' && node.type !== 'OptionalCallExpression') return undefined;
    const { callee } = node;
    if (!isMember(callee) || callee.computed) return undefined;
    const [owner, name] = [textOf(callee.object, this.text), textOf(callee.property, this.text)];
    const builtin = FUNCTIONS.get(`${owner}.${name}`);
    if (!builtin && !METHODS.has(name)) return undefined;
    const given = this.each(node.arguments);
    if (!builtin)
      return this.after(callee, (holder, visible) => method(holder, name, given(visible)));
    return (visible) => {
      // The program has its own of that name.
      if (visible.get(owner)) throw needsCode(code);
      return builtin(given(visible));
    };
  }

  private after(
    { object, optional }: t.MemberExpression | t.OptionalMemberExpression,
    work: (holder: Value, visible: Visible) => Value,
  ): Link {
    const read = this.link(object) ?? this.compile(object);
    return (visible) => {
      const holder = read(visible);
      return holder === SKIPPED || (optional && holder == null) ? SKIPPED : work(holder, visible);
    };
  }
}

function parsed(text: string, plugins: 'typescript'[]): t.Node | undefined {
  // Outside its class, a private name is an error that the parser gets past.
  const options = { createParenthesizedExpressions: true, errorRecovery: true, plugins };
  const node = orNothing(() => parseExpression(text, options));
  const isBad = node?.errors?.some(
    ({ reasonCode }) => reasonCode !== 'InvalidPrivateFieldResolution',
  );
  return isBad ? undefined : node;
}

export const readExpression: ReadExpression = (given) => {
  const text = given.trim().replace(/;$/, '');
  // JavaScript comes first, since TypeScript reads `a < b > (c)` as a call.
  const node = parsed(text, []) ?? parsed(text, ['typescript']);
  if (!node) throw notAnExpression('JavaScript');
  const read = new Compiler(text).compile(node);
  return {
    value: (visible) => recordOf(read(visible)),
    isTrue: (visible) => isTrue(read(visible)),
  };
};
