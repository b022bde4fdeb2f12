/** Follows a name through a project's imports, without running them. */
import path from 'node:path';
import type { SyntaxNode } from '@lezer/common';
import { relativeTo } from '../../../host/files';
import type { ProjectFiles } from '../../project';
import { freeName, textIn } from '../../signature';
import { packageRoot } from '../package-root';
import { childrenOf, ParsedFile, pathOf, type Definition } from '../syntax/tree';

interface Import {
  /** With its leading dots. */
  from: string;
  /** Undefined for the module itself. */
  name?: string;
  /** It always runs, unlike one under `if TYPE_CHECKING`. */
  isSure: boolean;
}

export class Module extends ParsedFile {
  readonly imports = new Map<string, Import>();
  readonly stars: string[] = [];
  /** The value of each variable or type alias at the top. */
  readonly assigned = new Map<string, SyntaxNode>();

  constructor(
    readonly file: string,
    text: string,
  ) {
    super(text);
    this.readBlock(this.top);
  }

  get names(): string[] {
    const defined = this.definitions.flatMap(({ name, around }) => (around.length ? [] : name));
    return [...defined, ...this.imports.keys(), ...this.assigned.keys()];
  }

  membersOf(owner: Definition | undefined): Definition[] {
    return this.definitions.filter(({ around }) => around.at(-1) === owner);
  }

  private readBlock(block: SyntaxNode): void {
    for (const node of childrenOf(block)) {
      const named = node.getChild('VariableName');
      if (node.name === 'ImportStatement') this.readImport(node, block.name === 'Script');
      else if (/^(Body|(If|Try)Statement)$/.test(node.name)) this.readBlock(node);
      else if (/^(AssignStatement|TypeDefinition)$/.test(node.name) && named)
        this.assigned.set(this.textOf(named), node.lastChild!);
    }
  }

  private readImport(node: SyntaxNode, isSure: boolean): void {
    const text = this.textOf(node).replace(/#.*|[()\\]/g, ' ');
    const [, from, list = ''] = /^(?:from\s*(\S+)\s+)?import\b(.*)$/s.exec(text) ?? [];
    for (const item of list.split(',')) {
      const [name = '', alias] = item.trim().split(/\s+as\s+/);
      const [first = ''] = name.split('.');
      if (name === '*') this.stars.push(from ?? '');
      else if (from) this.imports.set(alias ?? name, { from, name, isSure });
      else this.imports.set(alias ?? first, { from: alias ? name : first, isSure });
    }
  }
}

/** A class or function of the project. */
export interface Defined {
  module: Module;
  definition: Definition;
}

/** What a name stands for. `outside` is a dotted name that the project does not define. */
export type Meaning = Defined | { module: Module; value: SyntaxNode } | { outside: string };

const MOST_HOPS = 8;

export class Modules {
  readonly target: Module;
  /** The names at the top of the target file. */
  readonly names: Set<string>;
  private readonly loaded = new Map<string, Module | undefined>();

  constructor(private readonly project: ProjectFiles) {
    this.target = this.at(project.file)!;
    this.names = new Set(this.target.names);
  }

  find(module: Module, dotted: string, hops = 0): Meaning {
    const [first = '', ...rest] = dotted.split('.');
    const own = module.definitions.findLast((each) => pathOf(each).join('.') === dotted);
    if (own) return { module, definition: own };
    const [imported, value] = [module.imports.get(first), module.assigned.get(dotted)];
    if (hops > MOST_HOPS) return { outside: dotted };
    if (imported) {
      const names = [...(imported.name ? [imported.name] : []), ...rest];
      const outside = [imported.from, ...names].join('.');
      return this.inside(module, imported.from, names, hops) ?? { outside };
    }
    if (value) return { module, value };
    const starred = module.stars.map((from) => this.inside(module, from, [first, ...rest], hops));
    return starred.find((found) => found && !('outside' in found)) ?? { outside: dotted };
  }

  defined(module: Module, dotted: string): Defined | undefined {
    const found = this.find(module, dotted);
    return 'definition' in found ? found : undefined;
  }

  /** How the target file can name a definition. */
  reference({ module, definition }: Defined): { text: string; imports?: string } {
    const [outer = '', ...inner] = pathOf(definition);
    const text = [outer, ...inner].join('.');
    const isKnown =
      this.defined(this.target, text)?.definition === definition &&
      this.target.imports.get(outer)?.isSure !== false;
    if (isKnown) return { text };
    const from = relativeTo(packageRoot(module.file), module.file)
      .replace(/(\/__init__)?\.py$/, '')
      .replaceAll('/', '.');
    const isOther = this.defined(this.target, text)?.definition !== definition;
    const name = isOther ? freeName(outer, this.names) : outer;
    const imports = `from ${from} import ${outer}${name === outer ? '' : ` as ${name}`}`;
    return { text: [name, ...inner].join('.'), imports };
  }

  /** How the target file can name a module from outside the project. */
  library(name: string): { text: string; imports?: string } {
    const known = [...this.target.imports].find(
      ([, one]) => one.from === name && one.name === undefined && one.isSure,
    );
    if (known) return { text: known[0] };
    const text = this.names.has(name) ? freeName(`${name}_module`, this.names) : name;
    return { text, imports: `import ${name}${text === name ? '' : ` as ${text}`}` };
  }

  /** `names` may begin with those of modules within the package `from`. */
  private inside(
    importer: Module,
    from: string,
    names: string[],
    hops: number,
  ): Meaning | undefined {
    for (let taken = names.length - 1; taken >= 0; taken--) {
      const module = this.imported(importer, from, names.slice(0, taken));
      if (module) return this.find(module, names.slice(taken).join('.'), hops + 1);
    }
    return undefined;
  }

  private imported({ file }: Module, from: string, inner: string[]): Module | undefined {
    const dots = from.search(/[^.]|$/);
    const { root } = this.project;
    const folders =
      dots > 0
        ? [path.join(file, '../'.repeat(dots))]
        : [packageRoot(file), root, path.join(root, 'src')];
    const parts = [...from.slice(dots).split('.'), ...inner];
    for (const place of folders.map((folder) => path.resolve(folder, ...parts))) {
      const found = this.at(path.join(place, '__init__.py')) ?? this.at(`${place}.py`);
      if (found) return found;
    }
    return undefined;
  }

  private at(file: string): Module | undefined {
    if (!this.loaded.has(file)) {
      const text = textIn(this.project, file);
      this.loaded.set(file, text === undefined ? undefined : new Module(file, text));
    }
    return this.loaded.get(file);
  }
}
