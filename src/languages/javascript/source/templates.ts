import type * as t from '@babel/types';
import { keyName, pathOf } from './names';
import { boundNames, isClass, isFunction, parentOf, wrapped } from './tree';

/** The parameters that a caller must give. */
function argumentList(node: t.Node | undefined): string {
  if (!node || !isFunction(node)) return '';
  return node.params
    .map((param) => (param.type === 'TSParameterProperty' ? param.parameter : param))
    .filter(
      (param) => param.type !== 'AssignmentPattern' && !('optional' in param && param.optional),
    )
    .map((param) => {
      const names = boundNames(param).join(', ');
      if (param.type === 'ObjectPattern') return `{ ${names} }`;
      if (param.type === 'ArrayPattern') return `[${names}]`;
      return param.type === 'RestElement' ? `...${names}` : names;
    })
    .filter(Boolean)
    .join(', ');
}

const constructorOf = (node: t.Class): t.Node | undefined =>
  node.body.body.find((member) => member.type === 'ClassMethod' && member.kind === 'constructor');

function access(object: string, name: string | null): string | null {
  if (name === null || name.startsWith('#')) return null;
  if (/^\[\w+\]$/.test(name)) return `${object}[Symbol.${name.slice(1)}`;
  const plain = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name);
  return plain ? `${object}.${name}` : `${object}[${JSON.stringify(name)}]`;
}

/** A name declared by `statement`, as the top of the file sees it. */
function declared(statement: t.Node, name: string): string | null {
  const outer = parentOf(statement)!;
  const exported = outer.type.startsWith('Export');
  const block = exported ? parentOf(outer)! : outer;
  if (block.type === 'Program') return name;
  if (block.type !== 'TSModuleBlock' || !exported) return null;
  const namespace = expressionFor(parentOf(block)!);
  return namespace && `${namespace}.${name}`;
}

function memberExpression(member: t.Node & { key: t.Node }): string | null {
  const name = keyName(member.key, 'computed' in member && member.computed === true);
  const parent = parentOf(member)!;
  const holder = parent.type === 'ClassBody' ? parentOf(parent)! : parent;
  const object = expressionFor(holder);
  if (object === null) return null;
  if (!isClass(holder) || ('static' in member && member.static)) return access(object, name);
  const instance = `new ${object}(${argumentList(constructorOf(holder))})`;
  return member === constructorOf(holder) ? instance : access(instance, name);
}

function assignedTo({ left }: t.AssignmentExpression, statement: t.Node): string | null {
  const path = pathOf(left);
  if (path === null || path[0] === 'this' || parentOf(statement)?.type !== 'Program') return null;
  const follow = (object: string | null, name: string): string | null =>
    object && (name === 'prototype' ? `new ${object}()` : access(object, name));
  return path.slice(1).reduce(follow, path[0]!);
}

/** An expression for this function, class, object or namespace, in the file's own scope. */
export function expressionFor(node: t.Node): string | null {
  if ('key' in node) return memberExpression(node);
  const parent = parentOf(wrapped(node))!;
  if (node.type.endsWith('Declaration') && 'id' in node && node.id?.type === 'Identifier') {
    if (parent.type !== 'TSModuleDeclaration') return declared(node, node.id.name);
    return access(expressionFor(parent) ?? '', node.id.name);
  }
  switch (parent.type) {
    case 'VariableDeclarator':
      return parent.id.type === 'Identifier' ? declared(parentOf(parent)!, parent.id.name) : null;
    case 'ObjectProperty':
    case 'ClassProperty':
      return memberExpression(parent);
    case 'AssignmentExpression': {
      let statement: t.Node = parent;
      while (statement.type === 'AssignmentExpression') statement = parentOf(statement)!;
      return assignedTo(parent, statement);
    }
    case 'ExportDefaultDeclaration':
      return 'exports.default';
    case 'TSExportAssignment':
      return 'module.exports';
    default:
      return null;
  }
}

/** A call of the function that `expression` names, with the arguments in `given`. */
export function callOf(node: t.Function, expression: string, given: string): string {
  const kind = 'kind' in node ? node.kind : 'method';
  if (kind === 'constructor' || kind === 'get') return expression;
  return kind === 'set' ? `${expression} = ${given}` : `${expression}(${given})`;
}

/** A call of the function to edit, or null if the top of the file cannot reach it. */
export function callTemplate(node: t.Function): string | null {
  const expression = expressionFor(node);
  return expression && callOf(node, expression, argumentList(node));
}
