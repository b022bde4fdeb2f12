/** Follows a name through a project's imports, without running them. */
import path from 'node:path';
import type * as t from '@babel/types';
import { relativeTo } from '../../../host/files';
import type { ProjectFiles } from '../../project';
import { freeName, textIn } from '../../signature';
import { fileAt } from '../probe/load/files';
import { aliasesOf } from '../probe/load/settings';
import { commentFinder } from '../source/examples';
import { keyName } from '../source/names';
import { parseHalfTyped } from '../source/parse';
import { planOf } from '../source/plan';
import { bare, boundNames, isFunction, textOf } from '../source/tree';

interface Import {
  from: string;
  /** `default` stands for all that `require` gives too, and `*` for the module. */
  name: string;
  /** The file has the value, and not only its type. */
  isValue: boolean;
}

const requiredBy = (node: t.Node): string | undefined =>
  node.type === 'CallExpression' &&
  keyName(node.callee) === 'require' &&
  node.arguments[0]?.type === 'StringLiteral'
    ? node.arguments[0].value
    : undefined;

export class Module {
  /** By their qualified names. */
  readonly functions: { name: string; line: number; node: t.Function }[];
  /** Classes, functions, types, enums and variables' values. `default` is the default export. */
  readonly declared = new Map<string, t.Node>();
  readonly imports = new Map<string, Import>();
  readonly stars: string[] = [];
  readonly comments: string[];
  readonly commentOn: (node: t.Node) => string | undefined;

  constructor(
    readonly file: string,
    readonly text: string,
    ast: t.File,
  ) {
    this.functions = planOf(ast, text).functions.flatMap(({ node, item: { name, line } }) =>
      isFunction(node) ? { name, line, node } : [],
    );
    this.comments = (ast.comments ?? []).map(({ value }) => value);
    this.commentOn = commentFinder(ast, text);
    for (const statement of ast.program.body) this.read(statement);
  }

  private read(node: t.Node): void {
    if (node.type === 'ImportDeclaration') {
      for (const one of node.specifiers) {
        const whole = one.type === 'ImportDefaultSpecifier' ? 'default' : '*';
        const own = one.type === 'ImportSpecifier' ? one : undefined;
        this.imports.set(one.local.name, {
          from: node.source.value,
          name: own ? keyName(own.imported)! : whole,
          isValue: node.importKind !== 'type' && own?.importKind !== 'type',
        });
      }
    } else if (node.type === 'ExportAllDeclaration') this.stars.push(node.source.value);
    else if (node.type === 'ExportNamedDeclaration') {
      if (node.declaration) this.read(node.declaration);
      for (const one of node.specifiers) {
        if (one.type !== 'ExportSpecifier' || !node.source) continue;
        const passed = { from: node.source.value, name: one.local.name, isValue: false };
        if (!this.imports.has(passed.name)) this.imports.set(keyName(one.exported)!, passed);
      }
    } else if (node.type === 'ExportDefaultDeclaration') {
      this.declared.set('default', node.declaration);
      this.read(node.declaration);
    } else if (node.type === 'VariableDeclaration') {
      for (const { id, init } of node.declarations) if (init) this.readVariable(id, bare(init));
    } else if (node.type === 'ExpressionStatement') {
      const { expression } = node;
      if (expression.type !== 'AssignmentExpression') return;
      if (textOf(expression.left, this.text) === 'module.exports')
        this.declared.set('default', expression.right);
    } else if ('id' in node && node.id?.type === 'Identifier')
      this.declared.set(node.id.name, node);
  }

  private readVariable(id: t.Node, value: t.Node): void {
    const from = requiredBy(value);
    for (const name of boundNames(id)) {
      const isWhole = id.type === 'Identifier';
      if (from) this.imports.set(name, { from, name: isWhole ? 'default' : name, isValue: true });
      else if (isWhole) this.declared.set(name, value);
    }
  }
}

/** Something at the top of one of the project's files. */
export interface Declared {
  module: Module;
  name: string;
  node: t.Node;
}

const MOST_HOPS = 8;

export class Modules {
  /** The names at the top of the target file. */
  readonly names: Set<string>;
  /** Undefined if it does not parse. */
  readonly target: Module | undefined;
  private readonly loaded = new Map<string, Module | undefined>();

  constructor(private readonly project: ProjectFiles) {
    const target = (this.target = this.at(project.file));
    this.names = new Set(target ? [...target.declared.keys(), ...target.imports.keys()] : []);
  }

  /** `name` may be a member of an imported module, as in `shapes.Circle`. */
  find(module: Module, name: string, hops = 0): Declared | undefined {
    if (hops > MOST_HOPS) return undefined;
    const node = module.declared.get(name);
    if (node?.type === 'Identifier') return this.find(module, node.name, hops + 1);
    if (node) return { module, name: ('id' in node && node.id && keyName(node.id)) || name, node };
    const [first = '', member] = name.split('.');
    const imported = module.imports.get(first);
    for (const from of imported ? [imported.from] : module.stars) {
      const other = this.imported(module, from);
      const found = other && this.find(other, member ?? imported?.name ?? name, hops + 1);
      if (found) return found;
    }
    return undefined;
  }

  /** How the target file can name a value. */
  reference({ module, name, node }: Declared): { text: string; imports?: string } {
    const target = this.target!;
    if (module === target) return { text: name };
    const known = [...target.imports].find(
      ([local, { isValue }]) => isValue && this.find(target, local)?.node === node,
    );
    // TypeScript drops an import that the file uses only as a type.
    if (
      known &&
      new RegExp(`(new |instanceof |extends )${known[0]}\\b|\\b${known[0]}\\.`).test(target.text)
    )
      return { text: known[0] };
    const isSame = this.find(target, name)?.node === node;
    const text = isSame ? name : freeName(name, this.names);
    const from = relativeTo(path.dirname(target.file), module.file).replace(/^(?!\.\.\/)/, './');
    const named = `{ ${name}${text === name ? '' : ` as ${text}`} }`;
    const isDefault = this.find(module, 'default')?.node === node;
    return { text, imports: `import ${isDefault ? text : named} from ${JSON.stringify(from)};` };
  }

  private imported({ file }: Module, from: string): Module | undefined {
    const places = from.startsWith('.') ? [path.join(file, '..', from)] : aliasesOf(file)(from);
    const found = places
      .map((place) => fileAt(path.resolve(place), true, this.project.overrides))
      .find(Boolean);
    return found ? this.at(found) : undefined;
  }

  private at(file: string): Module | undefined {
    if (!this.loaded.has(file)) {
      const text = textIn(this.project, file);
      const parsed = text === undefined ? null : parseHalfTyped(text, file);
      this.loaded.set(file, parsed ? new Module(file, parsed.text, parsed.ast) : undefined);
    }
    return this.loaded.get(file);
  }
}
