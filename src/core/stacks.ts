/** Turns sampled stacks into the run's call tree: small, and in step with its hot functions. */
import type { CallTree, Frame } from './actual';
import type { LineCost } from './hot-spots';
import { groupBy } from './lists';
import { sum } from './numbers';
import type { Source } from './outline';
import { functionAt, TOP_OWNER } from './scope';

export const MOST_NODES = 1000;
/** A longer stack loses its middle. */
export const MOST_DEPTH = 48;
const OUTER_DEPTH = 16;
/** How far into a library a stack is followed. */
const LIBRARY_DEPTH = 12;
const LEFT_OUT: Frame = { kind: 'group', name: '(more calls)', file: '', line: 0 };

interface Stack {
  /** The outermost first. */
  frames: Frame[];
  seconds: number;
}

export const frameKey = ({ file, line, name }: Omit<Frame, 'kind'>): string =>
  `${line} ${name}\n${file}`;

const isProject = ({ kind }: Frame): boolean => kind === 'project';

/** The function whose own time a stack is. */
const ownerOf = ({ frames }: Stack): Frame | undefined => frames.findLast(isProject);

/** Without the libraries that lead to the project, such as a test runner, and of bounded depth. */
function shortened(all: Frame[]): Frame[] {
  const [first, last] = [all.findIndex(isProject), all.findLastIndex(isProject)];
  const frames = all
    .slice(0, last + 1 + LIBRARY_DEPTH)
    .filter(({ kind }, at) => at >= first || kind === 'group')
    .filter((frame, at, kept) => frame !== kept[at - 1]);
  if (frames.length <= MOST_DEPTH) return frames;
  return [...frames.slice(0, OUTER_DEPTH), LEFT_OUT, ...frames.slice(OUTER_DEPTH + 1 - MOST_DEPTH)];
}

/** Scales each function's stacks to what its lines took. A function with none gets one. */
function fitted(stacks: Stack[], lines: LineCost[], sources: Source[]): Stack[] {
  const byFile = new Map(sources.map((source) => [source.file, source]));
  const owners = new Map<string, { frame: Frame; seconds: number; stacks: Stack[] }>();
  for (const { file, line, cost } of lines) {
    const source = byFile.get(file);
    if (source === undefined || cost <= 0) continue;
    const owner = functionAt(source, line) ?? TOP_OWNER;
    const frame: Frame = { kind: 'project', name: owner.name, file, line: owner.line };
    const found = owners.get(frameKey(frame)) ?? { frame, seconds: 0, stacks: [] };
    found.seconds += cost;
    owners.set(frameKey(frame), found);
  }
  for (const stack of stacks) {
    const owner = ownerOf(stack);
    if (owner && stack.seconds > 0) owners.get(frameKey(owner))?.stacks.push(stack);
  }
  return [...owners.values()].flatMap(({ frame, seconds, stacks: own }) => {
    if (own.length === 0) return { frames: [frame], seconds };
    const scale = seconds / sum(own.map((stack) => stack.seconds));
    return own.map((stack) => ({ ...stack, seconds: stack.seconds * scale }));
  });
}

/** With the nodes that each stack passes through. */
function treeOf(stacks: Stack[]): { tree: CallTree; paths: number[][] } {
  const tree: CallTree = { frames: [], nodes: [] };
  const [frames, nodes] = [new Map<string, number>(), new Map<string, number>()];
  const indexIn = <Item>(known: Map<string, number>, key: string, all: Item[], item: Item) =>
    known.get(key) ?? known.set(key, all.push(item) - 1).get(key)!;
  const numbers = new Map<Frame, number>();
  const paths = stacks.map((stack) => {
    let parent: number | null = null;
    const path = stack.frames.map((each) => {
      if (!numbers.has(each)) numbers.set(each, indexIn(frames, frameKey(each), tree.frames, each));
      const node = { parent, frame: numbers.get(each)!, seconds: 0 };
      return (parent = indexIn(nodes, `${parent} ${node.frame}`, tree.nodes, node));
    });
    tree.nodes[path.at(-1)!]!.seconds += stack.seconds;
    return path;
  });
  return { tree, paths };
}

/** Each node's seconds with those of all that it called. */
export function totalsOf({ nodes }: CallTree): number[] {
  const totals = nodes.map(({ seconds }) => seconds);
  for (let at = nodes.length - 1; at >= 0; at--) {
    const { parent } = nodes[at]!;
    if (parent !== null) totals[parent]! += totals[at]!;
  }
  return totals;
}

/** Ends a stack after `depth` frames, but leaves its time with the same function. */
function cut(stack: Stack, depth: number): Stack {
  const kept = { ...stack, frames: stack.frames.slice(0, depth) };
  const owner = ownerOf(stack)!;
  if (ownerOf(kept) === owner) return kept;
  const between =
    stack.frames[depth] === owner || kept.frames.at(-1) === LEFT_OUT ? [] : [LEFT_OUT];
  return { ...stack, frames: [...kept.frames, ...between, owner] };
}

/** `lines` are in `sources`, and say how long each function took. */
export function callTreeOf(
  sampled: { frames: Frame[]; stacks: { frames: number[]; seconds: number }[] },
  lines: LineCost[],
  sources: Source[],
): CallTree {
  const read = sampled.stacks.map(({ frames, seconds }) => ({
    frames: shortened(frames.flatMap((index) => sampled.frames[index] ?? [])),
    seconds,
  }));
  const stacks = fitted(read, lines, sources);
  const whole = treeOf(stacks);
  const [totals, total] = [totalsOf(whole.tree), sum(stacks.map(({ seconds }) => seconds))];
  let { tree } = whole;
  for (let least = total / 2000; tree.nodes.length > MOST_NODES && least < 2 * total; least *= 2) {
    const depths = whole.paths.map((path) => path.filter((node) => totals[node]! >= least).length);
    ({ tree } = treeOf(stacks.map((stack, at) => cut(stack, depths[at]!))));
  }
  return tree;
}

/** The nodes, each before those that it called, and the longest of those first. */
export function inDrawingOrder(tree: CallTree): number[] {
  const totals = totalsOf(tree);
  const children = groupBy(tree.nodes.keys(), (at) => tree.nodes[at]!.parent);
  const below = (node: number | null): number[] =>
    (children.get(node) ?? []).sort((a, b) => totals[a]! - totals[b]!);
  const order: number[] = [];
  for (const pending = below(null); pending.length > 0;) {
    order.push(pending.pop()!);
    pending.push(...below(order.at(-1)!));
  }
  return order;
}
