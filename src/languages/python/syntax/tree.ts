import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { keepingRecent } from '../../../core/recent';
import { withPlainWiths } from './gaps';

/** A review asks many things of both versions of a file, and of its tests. */
export const treeOf = keepingRecent((text) => parser.parse(text));

/** A `def` or a `class`, with the definitions around it, the outermost first. */
export interface Definition {
  kind: 'function' | 'class';
  name: string;
  node: SyntaxNode;
  around: Definition[];
  /** Without the `@` and any arguments. */
  decorators: string[];
  /** Where its first decorator, or else its keyword, begins. */
  from: number;
}

export class ParsedFile {
  readonly top: SyntaxNode;
  readonly definitions: Definition[] = [];
  private readonly lineStarts = [0];

  constructor(readonly text: string) {
    for (const end of text.matchAll(/\r\n?|\n/g)) this.lineStarts.push(end.index + end[0].length);
    // Of the same length, so that positions hold: the grammar knows no BOM or form feed.
    const plain = text.replace(/^\uFEFF/, '\n').replace(/\f/g, '\n');
    this.top = treeOf(withPlainWiths(plain)).topNode;
    this.collect(this.top, []);
  }

  textOf(node: SyntaxNode): string {
    return this.text.slice(node.from, node.to);
  }

  lineAt(position: number): number {
    let [low, high] = [0, this.lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.lineStarts[middle]! <= position) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** The last line with code on it: a block also takes in the blank lines and comments after it. */
  lastLine(node: SyntaxNode): number {
    let last = node;
    for (let child = last.lastChild; child; child = last.lastChild) {
      while (child && (child.name === 'Comment' || child.from === child.to)) {
        child = child.prevSibling;
      }
      if (!child) break;
      last = child;
      if (!/Statement$|Definition$|Body$|Clause$/.test(last.name)) break;
    }
    return this.lineAt(last.from + this.textOf(last).trimEnd().length - 1);
  }

  /** Every name written inside a node, attributes too. */
  namesIn(node: SyntaxNode): Set<string> {
    const names = new Set<string>();
    node.cursor().iterate(({ name, from, to }) => {
      if (name === 'VariableName' || name === 'PropertyName') names.add(this.text.slice(from, to));
    });
    return names;
  }

  private collect(parent: SyntaxNode, around: Definition[]): void {
    for (const node of childrenOf(parent)) {
      const name = /^(Function|Class)Definition$/.test(node.name) && node.getChild('VariableName');
      if (name) {
        const decorated = parent.name === 'DecoratedStatement';
        const definition: Definition = {
          kind: node.name === 'ClassDefinition' ? 'class' : 'function',
          name: this.textOf(name),
          node,
          around,
          decorators: (decorated ? parent.getChildren('Decorator') : []).map((decorator) =>
            this.textOf(decorator).slice(1).split(/[(#]/)[0]!.trim(),
          ),
          from: decorated ? parent.from : node.from,
        };
        this.definitions.push(definition);
        this.collect(node, [...around, definition]);
      } else if (/Statement$|Body$|Clause$/.test(node.name) || node.type.isError) {
        this.collect(node, around);
      }
    }
  }
}

let latest: ParsedFile | undefined;

/** The lenses ask for a text's functions and then for its script, which must not parse it twice. */
export const parsedFile = (text: string): ParsedFile =>
  latest?.text === text ? latest : (latest = new ParsedFile(text));

export function childrenOf(parent: SyntaxNode | null): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let node = parent?.firstChild; node; node = node.nextSibling) children.push(node);
  return children;
}

export function nodesIn(
  text: string,
  name: string,
  skip?: (node: SyntaxNode) => boolean,
): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  treeOf(text).iterate({
    enter({ node }) {
      if (skip?.(node)) return false;
      if (node.name === name) found.push(node);
      return true;
    },
  });
  return found;
}

/** It names a keyword argument. */
export const isKeyword = (node: SyntaxNode): boolean =>
  node.parent?.name === 'ArgList' && node.nextSibling?.name === 'AssignOp';

export function isAssigned(node: SyntaxNode): boolean {
  const { parent } = node;
  if (parent?.name === 'TupleExpression') return isAssigned(parent);
  if (parent?.name !== 'AssignStatement') return false;
  return node.to <= (parent.getChildren('AssignOp').at(-1)?.from ?? 0);
}

export const isDecorated = ({ decorators }: Definition, pattern: RegExp): boolean =>
  decorators.some((name) => pattern.test(name));

export const pathOf = ({ around, name }: Definition): string[] => [
  ...around.map((outer) => outer.name),
  name,
];
