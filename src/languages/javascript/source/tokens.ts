import type * as t from '@babel/types';
import type { Binding, Token, Tokens } from '../../tokens';
import { keyName, pathOf } from './names';
import { bare, boundNames, childrenOf, firstLine, isMember, isTypeOnly, lastLine } from './tree';
import { parentOf, textOf } from './tree';

/** Positions, and what only a type checker reads. */
const IDLE_FIELD = /^(type|start|end|shorthand|accessibility|readonly|override|definite|abstract)$/;

const isForTypes = (node: t.Node): boolean =>
  isTypeOnly(node) ||
  ('importKind' in node && node.importKind === 'type') ||
  ('exportKind' in node && node.exportKind === 'type');

function useOf(node: t.Node): string | undefined {
  if (node.type !== 'Identifier' && node.type !== 'JSXIdentifier') return undefined;
  const parent = parentOf(node)!;
  if (parent.type === 'PrivateName') return `.#${node.name}`;
  const key = isMember(parent) ? parent.property : 'key' in parent && parent.key;
  return key === node && !('computed' in parent && parent.computed) ? `.${node.name}` : node.name;
}

/** The field of its parent that holds a node, unless that is a list. */
const placeOf = (node: t.Node, parent: t.Node): string =>
  Object.keys(parent).find((key) => parent[key as keyof t.Node] === (node as never)) ?? '';

/** What a node holds that is neither a plain field nor a node: a template's text, or a list's holes. */
function contentOf(node: t.Node): unknown {
  if (node.type === 'TemplateElement') return node.value.raw;
  return 'elements' in node && node.elements.flatMap((item, at) => (item === null ? at : []));
}

function tokensOf(program: t.Program): Token[] {
  const tokens: Token[] = [];
  const visit = (given: t.Node, depth: number): void => {
    if (isForTypes(given)) return;
    const children = childrenOf(given);
    // Parentheses end an optional chain, and that shows in the type of the node around them.
    if (bare(given) !== given || (given.type === 'ExportNamedDeclaration' && given.declaration))
      return children.forEach((child) => visit(child, depth));
    const fields = Object.entries(given).filter(
      ([key, value]) => !IDLE_FIELD.test(key) && value && typeof value !== 'object',
    );
    let outer = given;
    while (bare(parentOf(outer)!) !== parentOf(outer)) outer = parentOf(outer)!;
    const place = depth === 0 ? '' : placeOf(outer, parentOf(outer)!);
    const text = JSON.stringify([depth, place, given.type, fields, contentOf(given)]);
    tokens.push({ line: firstLine(given), text, uses: useOf(given) });
    for (const child of children) visit(child, depth + 1);
  };
  for (const statement of childrenOf(program)) visit(statement, 0);
  return tokens;
}

type Bound = Omit<Binding, 'start' | 'end'>;

function importsIn(node: t.Node, text: string): Bound[] {
  const bound = (name: string, statement: string, module: string, own = '*'): Bound => ({
    kind: 'import',
    name,
    text: statement,
    source: { module, name: own },
  });
  if (node.type === 'ImportDeclaration') {
    const attributes = text.slice(node.source.end!, node.end!).replace(/;$/, '');
    const from = `from ${JSON.stringify(node.source.value)}${attributes};`;
    return node.specifiers
      .filter((one) => !isForTypes(one))
      .map((one) =>
        one.type === 'ImportSpecifier'
          ? bound(
              one.local.name,
              `import { ${textOf(one, text)} } ${from}`,
              node.source.value,
              keyName(one.imported)!,
            )
          : bound(one.local.name, `import ${textOf(one, text)} ${from}`, node.source.value),
      );
  }
  if (node.type !== 'VariableDeclaration' || node.declarations.length > 1) return [];
  const { id, init } = node.declarations[0]!;
  const isRequire = init?.type === 'CallExpression' && pathOf(init.callee)?.join() === 'require';
  const module = isRequire ? init.arguments[0] : undefined;
  if (module?.type !== 'StringLiteral') return [];
  const required = (target: string): string =>
    `${node.kind} ${target} = require(${JSON.stringify(module.value)});`;
  if (id.type === 'Identifier') return [bound(id.name, required(id.name), module.value)];
  const taken = (id.type === 'ObjectPattern' ? id.properties : []).flatMap((one) =>
    one.type === 'ObjectProperty' && one.value.type === 'Identifier'
      ? bound(
          one.value.name,
          required(`{ ${textOf(one, text)} }`),
          module.value,
          keyName(one.key) ?? '*',
        )
      : [],
  );
  return taken.length === boundNames(id).length ? taken : [];
}

function declaredIn(node: t.Node | null | undefined): string[] {
  return node && 'id' in node ? boundNames(node.id ?? null) : boundNames(node ?? null);
}

/** What a statement exports, and the file's own names that it lets out. */
function exportsIn(node: t.Node, text: string): (Bound & { local: string })[] {
  const exported = (name: string, local: string, statement?: string) => ({
    kind: 'export' as const,
    name,
    local,
    text: statement,
  });
  if (node.type === 'ExportDefaultDeclaration') {
    const { declaration } = node;
    const names = [...declaredIn(declaration), ...namesListedIn(declaration)];
    return names.map((local) => exported(local, local));
  }
  if (node.type === 'ExportNamedDeclaration') {
    if (node.declaration) return declaredIn(node.declaration).map((name) => exported(name, name));
    const from = node.source ? ` from ${JSON.stringify(node.source.value)}` : '';
    return node.specifiers.flatMap((one) =>
      one.type === 'ExportSpecifier' && !isForTypes(one)
        ? exported(
            keyName(one.exported)!,
            one.local.name,
            `export { ${textOf(one, text)} }${from};`,
          )
        : [],
    );
  }
  const assigned = node.type === 'ExpressionStatement' ? node.expression : undefined;
  if (assigned?.type !== 'AssignmentExpression') return [];
  const target = /^(?:module\.)?exports(?:\.(.+))?$/.exec(pathOf(assigned.left)?.join('.') ?? '');
  if (target === null) return [];
  const [, member] = target;
  const { right } = assigned;
  const names = namesListedIn(right);
  const isList =
    right.type === 'ObjectExpression' &&
    member === undefined &&
    right.properties.every((one) => one.type === 'ObjectProperty' && one.shorthand);
  const isAlone = isList || (member !== undefined && right.type === 'Identifier');
  return names.map((local) => {
    const name = isAlone ? (member ?? local) : local;
    return exported(name, local, isAlone ? `module.exports.${name} = ${local};` : undefined);
  });
}

/** The variables that a value is made of, as in `{ parse, valid: isValid }` or `memoize(parse)`. */
function namesListedIn(node: t.Node): string[] {
  if (node.type === 'Identifier') return [node.name];
  if (node.type === 'ObjectProperty') return namesListedIn(node.value);
  return /^(Object|Call|Assignment|Parenthesized|TS\w+)Expression$/.test(node.type)
    ? childrenOf(node).flatMap(namesListedIn)
    : [];
}

/** `text` is `source` with the lines that do not parse left blank, as `parseHalfTyped` gives it. */
export function tokensIn(program: t.Program, text: string, source: string): Tokens {
  const statements = program.body.filter(
    (node) =>
      !isForTypes(node) &&
      !('declaration' in node && node.declaration && isTypeOnly(node.declaration)),
  );
  const lined = <Item>(node: t.Node, items: Item[]) =>
    items.map((item) => ({ ...item, start: firstLine(node), end: lastLine(node) }));
  const exports = statements.flatMap((node) => lined(node, exportsIn(node, text)));
  const own = new Set(statements.flatMap(declaredIn));
  const offered = new Set(exports.map(({ local }) => local));
  const [kept, typed] = [text.split('\n'), source.split('\n')];
  const faults = kept.flatMap((line, at): Token[] =>
    line === typed[at]
      ? []
      : [{ line: Math.min(at + 1, typed.length), text: `@error ${typed[at]}` }],
  );
  return {
    tokens: [...tokensOf(program), ...faults],
    bindings: [...statements.flatMap((node) => lined(node, importsIn(node, text))), ...exports],
    isPrivate: (name) =>
      name.includes('.')
        ? /\.[#_][^.]*$/.test(name)
        : offered.size > 0 && own.has(name) && !offered.has(name),
  };
}
