/** How tests and benchmarks use a function: with pytest, unittest, pytest-benchmark or asv. */
import type { SyntaxNode } from '@lezer/common';
import { dedented } from '../../../core/format';
import type { Syntax, Usage } from '../../language';
import { parametersOf } from './parameters';
import { childrenOf, isDecorated, ParsedFile, type Definition } from './tree';

const ASV_BENCHMARK = /^(time|peakmem)_/;
const SETS_UP = /^(setUp(Class)?|setup(_method|_class)?)$/;
const CHECKS = /^(self\.)?assert|\braises\(/;
const MOST_ROWS = 3;

const partsOf = (node: SyntaxNode | null | undefined): SyntaxNode[] =>
  childrenOf(node ?? null).filter(({ name }) => !/^([()[\],:]|Comment)$/.test(name));
const bodyOf = ({ node }: Definition): SyntaxNode[] => partsOf(node.getChild('Body'));
const isListed = (node: SyntaxNode): boolean => /^(Array|Tuple)Expression$/.test(node.name);
/** What a test keeps on its instance becomes a variable. */
const withoutSelf = (code: string): string => code.replace(/\b(self|cls)\.(?=\w)/g, 'self_');

class Usages {
  private readonly file: ParsedFile;
  /** The module's name, in parts. */
  private readonly module: string[];
  private readonly top: string[];

  constructor(
    text: string,
    name: string,
    private readonly names: ReadonlySet<string>,
  ) {
    this.file = new ParsedFile(text);
    this.module = name.replace(/^src\/|\.py$/g, '').split('/');
    this.top = this.statements(partsOf(this.file.top));
  }

  all(): Usage[] {
    return this.file.definitions.flatMap((definition) => {
      const { kind, name, node, around } = definition;
      if (kind !== 'function' || around.some((outer) => outer.kind === 'function')) return [];
      if (![...this.file.namesIn(node)].some((used) => this.names.has(used))) return [];
      if (ASV_BENCHMARK.test(name)) return this.ofAsv(definition);
      return name.startsWith('test') ? this.inTest(definition) : [];
    });
  }

  private statements(nodes: SyntaxNode[]): string[] {
    const absolute = (_: string, dots: string, rest: string): string =>
      `from ${[...this.module.slice(0, -dots.length), rest].filter(Boolean).join('.')}`;
    return nodes
      .map(({ from, to }) => {
        const margin = from - this.file.text.lastIndexOf('\n', from - 1) - 1;
        return dedented(' '.repeat(margin) + this.file.text.slice(from, to));
      })
      .filter((code) => !CHECKS.test(code))
      .map((code) => withoutSelf(code).replace(/^from (\.+)([\w.]*)/, absolute));
  }

  /** Expressions for its first few items. */
  private firstItems(node: SyntaxNode): string[] {
    if (!isListed(node)) return [`next(iter(${this.file.textOf(node)}))`];
    return partsOf(node)
      .slice(0, MOST_ROWS)
      .map((item) => this.file.textOf(item));
  }

  /** The benchmark's own module runs it, with the first value of each parameter. */
  private ofAsv(definition: Definition): Usage {
    const [owner] = definition.around;
    const module = this.module.join('.');
    const count = parametersOf(this.file, definition).length - (owner ? 1 : 0);
    const assigned = (owner ? bodyOf(owner) : partsOf(this.file.top)).find(
      (node) => node.name === 'AssignStatement' && this.file.textOf(node.firstChild!) === 'params',
    )?.lastChild;
    const listed = assigned && isListed(assigned) ? partsOf(assigned) : [];
    const lists = count > 1 || listed.some(isListed) ? listed : [assigned!];
    const isPlain = listed.length > 0 && lists.every(isListed);
    const unread = count > 1 ? '*map(next, map(iter, suite.params))' : 'next(iter(suite.params))';
    const given =
      count === 0 ? '' : isPlain ? lists.map((one) => this.firstItems(one)[0]).join(', ') : unread;
    const making = owner
      ? `from ${module} import ${owner.name}\nsuite = ${owner.name}()`
      : `import ${module} as suite`;
    // Where it can be left out, the name is no text for a search to vary.
    const hasOwn = this.file.definitions.some(
      ({ name, around }) => name === 'setup' && around.at(-1) === owner,
    );
    return {
      before: [`${making}\n${hasOwn ? '' : 'if hasattr(suite, "setup"): '}suite.setup(${given})`],
      call: `suite.${definition.name}(${given})`,
      isBenchmark: true,
    };
  }

  private inTest(test: Definition): Usage[] {
    const found: { node: SyntaxNode; call: string; isBenchmark: boolean }[] = [];
    test.node.cursor().iterate(({ node }) => {
      if (node.name === 'Decorator' && this.file.textOf(node).trim() === '@benchmark') {
        const name = this.file.textOf(node.parent!.lastChild!.getChild('VariableName')!);
        found.push({ node: node.parent!.lastChild!, call: `${name}()`, isBenchmark: true });
      }
      if (node.name !== 'CallExpression') return;
      const timed = this.timedBy(node);
      const name = this.file.textOf(node.firstChild!).split('.').at(-1)!;
      if (timed !== undefined || this.names.has(name))
        found.push({ node, call: timed ?? this.file.textOf(node), isBenchmark: !!timed });
    });
    if (found.length === 0) return [];
    const shared = [...this.top, ...this.setUpFor(test)];
    return this.rowsOf(test).flatMap((row) =>
      found.map(({ node, call, isBenchmark }) => ({
        before: [...shared, ...row, ...this.leadingTo(node, test)],
        call: withoutSelf(call),
        isBenchmark,
      })),
    );
  }

  /** `f(x)` for `benchmark(f, x)` and for `benchmark.pedantic(f, args=(x,))`. */
  private timedBy(call: SyntaxNode): string | undefined {
    const callee = this.file.textOf(call.firstChild!);
    const parts = partsOf(call.lastChild);
    if (!/^benchmark(\.pedantic)?$/.test(callee) || parts.length === 0) return undefined;
    const keyword = (name: string): SyntaxNode | undefined => {
      const at = parts.findIndex(
        (part, index) => this.file.textOf(part) === name && parts[index + 1]?.name === 'AssignOp',
      );
      return at < 0 ? undefined : parts[at + 2];
    };
    const timed = (callee !== 'benchmark' && keyword('target')) || parts[0]!;
    const code = this.file.textOf(timed);
    const name = timed.name === 'LambdaExpression' ? `(${code})` : code;
    if (callee === 'benchmark')
      return `${name}(${this.file.text.slice(parts[1]?.from ?? call.to - 1, call.to)}`;
    const spread = Object.entries({ '*': keyword('args'), '**': keyword('kwargs') });
    const given = spread.flatMap(([stars, node]) => (node ? stars + this.file.textOf(node) : []));
    return `${name}(${given.join(', ')})`;
  }

  /** Its class's set-up, and those of its fixtures that stand in the file and return a value. */
  private setUpFor(test: Definition): string[] {
    const wanted = parametersOf(this.file, test).map(({ name }) => name);
    return this.file.definitions.flatMap((other) => {
      if (SETS_UP.test(other.name) && other.around.at(-1) === test.around.at(-1))
        return this.statements(bodyOf(other));
      if (!wanted.includes(other.name) || !isDecorated(other, /fixture$/)) return [];
      return this.statements(bodyOf(other)).map((code) =>
        code.replace(/^(return|yield) /, `${other.name} = `),
      );
    });
  }

  /** For each of its first cases, the statements that give its parameters their values. */
  private rowsOf({ node }: Definition): string[][] {
    const tables = node.parent!.getChildren('Decorator').flatMap((decorator) => {
      const [names, rows] = partsOf(decorator.getChild('ArgList'));
      if (!/^@[\w.]*parametrize\(/.test(this.file.textOf(decorator)) || !names || !rows) return [];
      const targets = this.file.textOf(names).match(/\w+/g)?.join(', ');
      const items = this.firstItems(rows);
      return items.length > 0 ? [items.map((item) => `${targets} = ${item}`)] : [];
    });
    const count = Math.max(1, ...tables.map(({ length }) => length));
    return Array.from({ length: count }, (_, at) => tables.map((rows) => rows[at % rows.length]!));
  }

  /** The test's statements before a node. A loop around it is taken once. */
  private leadingTo(node: SyntaxNode, test: Definition): string[] {
    const found = node.name === 'FunctionDefinition' ? this.statements([node]) : [];
    for (let inner = node; inner.from > test.node.from; inner = inner.parent!) {
      const outer = inner.parent!;
      if (outer.name === 'Body')
        found.unshift(...this.statements(partsOf(outer).filter(({ to }) => to <= inner.from)));
      if (outer.name !== 'ForStatement' || inner.name !== 'Body') continue;
      const [loop, over] = [outer.getChild('for')!, outer.getChild('in')!];
      const targets = this.file.text.slice(loop.to, over.from).trim();
      found.unshift(withoutSelf(`${targets} = ${this.firstItems(over.nextSibling!)[0]}`));
    }
    return found;
  }
}

export const findUsages: Syntax['findUsages'] = (text, { file }, names) =>
  new Usages(text, file, names).all();
