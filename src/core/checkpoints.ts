/** Chooses the checkpoints of a question from the code alone, so that asking gives nothing away. */
import { CodeMap, isLoop } from './code-map';
import { linesAt } from './gate/reliance';
import type { OutlineFunction, Source, Statement } from './outline';
import type { Checkpoint } from './run';
import { functionsNamed } from './scope';
import { placeOf, sourceOf, stepAt, type Place } from './step';
import { assignmentsIn, codeOf, parametersIn, type Assignment } from './words';

export const VISITS = [10, 100, 1_000, 10_000, 'last'] as const;
const MOST = { variables: 3, lines: 2, functions: 40 };

/** How much a variable tells of the call's state. A loop's own index is only a last resort. */
const WORTH = { accumulates: 6, carried: 4, argument: 4, leftOver: 2, outerIndex: 1.5, index: 1 };

/** A function, and a place in its file. */
interface Located {
  item: OutlineFunction;
  near: Place;
}

interface Candidate {
  place: Place;
  name: string;
  worth: number;
}

/** The loops and recursion of the target, or else of the nearest code in scope that it calls. */
export function chooseCheckpoints(
  sources: Source[],
  target: OutlineFunction | undefined,
  inScope: (place: Place) => boolean,
): Checkpoint[] {
  const code = new CodeMap(sources);
  const first = target ? [target] : sources[0]!.outline.functions;
  for (const ring of ringsAround(
    code,
    first.map((item) => ({ item, near: 0 })),
  )) {
    const candidates = ring.flatMap((each) => candidatesIn(code, each));
    const chosen = best(candidates.filter(({ place }) => inScope(place)));
    if (chosen.length === 0) continue;
    return chosen
      .flatMap(({ place, name }) =>
        VISITS.map((visit) => ({ line: stepAt(place, sources), visit, name })),
      )
      .map((checkpoint, index) => ({ id: String.fromCharCode(97 + index), ...checkpoint }));
  }
  return [];
}

function best(candidates: Candidate[]): Candidate[] {
  const chosen: Candidate[] = [];
  for (const candidate of candidates.sort((a, b) => b.worth - a.worth)) {
    const lines = new Set([...chosen, candidate].map(({ place }) => place));
    const isFiller = candidate.worth <= WORTH.index && chosen.length > 0;
    if (isFiller || chosen.length === MOST.variables) break;
    if (lines.size <= MOST.lines && !chosen.some(({ name }) => name === candidate.name))
      chosen.push(candidate);
  }
  return chosen.sort((a, b) => a.place - b.place);
}

/** Some functions, then those that they hold or call by name, and so on outwards. */
function* ringsAround(code: CodeMap, first: Located[]): Generator<Located[]> {
  const seen = new Set<OutlineFunction>();
  const isNew = ({ item }: Located): boolean =>
    seen.size < MOST.functions && !seen.has(item) && Boolean(seen.add(item));
  for (let ring = first.filter(isNew); ring.length > 0;) {
    yield ring;
    ring = ring.flatMap((each) => [...within(code, each), ...calledBy(code, each)]).filter(isNew);
  }
}

function within(code: CodeMap, { item, near }: Located): Located[] {
  const { functions } = code.sources[sourceOf(near)]!.outline;
  const index = functions.indexOf(item);
  return functions.flatMap((inner) => (inner.parent === index ? { item: inner, near } : []));
}

function calledBy(code: CodeMap, { item, near }: Located): Located[] {
  const names = new Set(code.body(near, item).flatMap(({ calls }) => calls));
  return [...names].flatMap((name) =>
    code.sources.flatMap((source, index) =>
      [name, `${name}.__init__`, `${name}.constructor`]
        .flatMap((each) => functionsNamed(source, each))
        .map((called) => ({ item: called, near: placeOf(index, 0) })),
    ),
  );
}

/** Whether it calls its own name, or a function that does. A parent class's method is another. */
function isRecursive(code: CodeMap, own: Located, text: string): boolean {
  const name = own.item.name.split('.').at(-1)!;
  const calls = ({ item, near }: Located): boolean =>
    code.body(near, item).some((statement) => statement.calls.includes(name));
  if (calls(own)) return !/\bsuper\b/.test(text);
  return calledBy(code, own).some(calls);
}

/** The arguments of each call that a function makes of its own name. */
function selfCalls({ name }: OutlineFunction, text: string): string[][] {
  const own = name
    .split('.')
    .at(-1)!
    .replace(/[$<>#]/g, '.');
  const calls = new RegExp(String.raw`(?<![\w$])${own}\(((?:[^()]|\([^()]*\))*)\)`, 'g');
  return [...text.matchAll(calls)].map(([, given]) =>
    given!
      .replace(/\([^()]*\)|\[[^\]]*\]/g, '()')
      .split(',')
      .map((each) => each.trim()),
  );
}

type Write = Assignment & { statement: Statement };

function candidatesIn(code: CodeMap, located: Located): Candidate[] {
  const { item, near } = located;
  const body = code.body(near, item);
  const textOf = (from: number, to: number): string =>
    Array.from({ length: to - from + 1 }, (_, at) => code.text(code.beside(near, from + at))).join(
      '\n',
    );
  const text = codeOf(textOf(item.line, item.endLine));
  const recurs = isRecursive(code, located, text);
  if (!recurs && !body.some(isLoop)) return [];

  const writes = body.flatMap((statement): Write[] => {
    const place = code.beside(near, statement.line);
    if (code.statements(place).find(({ owner }) => owner === statement.owner) !== statement)
      return [];
    const lines = linesAt(code, place).map((line) => code.text(line));
    return assignmentsIn(lines.join('\n')).map((write) => ({ ...write, statement }));
  });
  // An arrow function's body may begin on its header's line.
  const header = textOf(item.line, item.headerEnd).replace(/=>(?![^]*=>)[^{]*$/, '');
  const parameters = parametersIn(header, item.name);
  const mayBeScalar = (name: string): boolean =>
    !isUsedAsObject(name, text) && !writes.some((write) => write.name === name && write.builds);

  const found: Candidate[] = [];
  for (const statement of body) {
    const place = code.beside(near, statement.line);
    // Each step on the line must be a visit to this one statement.
    const [leader, ...others] = code.statements(place).filter(({ owner }) => owner !== null);
    if (leader !== statement || others.some((other) => isLoop(other) || other.parent === null))
      continue;
    if (isLoop(statement)) {
      const around = code.ancestors(place);
      // A deeper loop takes more visits, and so tells more.
      const depth = Math.min(around.filter(isLoop).length, 3) / 10;
      for (const name of new Set(writes.map((write) => write.name))) {
        const own = writes.filter((write) => write.name === name);
        const worth = worthAtLoop(statement, around, own, parameters.includes(name), code, near);
        if (worth > 0)
          found.push({ place, name, worth: worth + (worth > WORTH.index ? depth : 0) });
      }
    } else if (recurs && statement === body[0]) {
      const calls = selfCalls(item, codeOf(textOf(statement.line, item.endLine)));
      parameters.forEach((name, at) => {
        // `self` is a parameter and no argument, so places are counted from either end.
        const isPassedOn = (given: string[]): boolean =>
          [given[at], given[given.length - parameters.length + at]].includes(name) ||
          given.includes(`${name}=${name}`);
        if (calls.length === 0 || !calls.every(isPassedOn))
          found.push({ place, name, worth: WORTH.argument });
      });
    }
  }
  return found.filter(({ name }) => mayBeScalar(name));
}

/** 0 for a variable that the loop leaves alone, or that cannot be read at its header. */
function worthAtLoop(
  loop: Statement,
  around: Statement[],
  writes: Write[],
  isParameter: boolean,
  code: CodeMap,
  near: Place,
): number {
  const holds = (outer: Statement, { statement }: Write): boolean =>
    statement.line >= outer.startLine && statement.line <= outer.endLine;
  const inside = writes.filter((write) => holds(loop, write));
  const isVisible = ({ statement, declares, role }: Write): boolean => {
    if (!declares || around.includes(statement)) return true;
    if (statement === loop) return role === 'index';
    const [parent] = code.ancestors(code.beside(near, statement.line));
    return !isLoop(statement) && statement.line < loop.line && (!parent || around.includes(parent));
  };
  const declared = writes.filter(({ declares }) => declares);
  if (declared.length > 0 && !declared.some(isVisible)) return 0;

  const isIndex = ({ role }: Write): boolean => role === 'index' || role === 'item';
  if (inside.some((write) => write.statement === loop && isIndex(write))) return WORTH.index;
  if (inside.length === 0) {
    const outer = writes.filter((write) => around.some((at) => isLoop(at) && holds(at, write)));
    if (!outer.some(({ statement }) => statement.line < loop.line)) return 0;
    return outer.some(isIndex) ? WORTH.outerIndex : WORTH.leftOver;
  }
  const isBound = isParameter || writes.some(({ statement }) => statement.line < loop.startLine);
  if (inside.some(({ role }) => role === 'update')) return WORTH.accumulates;
  if (inside.every(isIndex)) return 0;
  return isBound ? WORTH.carried : WORTH.leftOver;
}

/** It is indexed, called, walked or measured, or has members. */
function isUsedAsObject(name: string, text: string): boolean {
  const own = `(?<![\\w$.])${name.replaceAll('$', '\\$')}(?![\\w$])`;
  const uses = `${own}(?:[[(]|\\??\\.\\w)|(?:\\b(?:in|of) |\\b(?:len|enumerate|sorted)\\(|\\.\\.\\.|[(,] ?\\*\\*?)${own}`;
  return /^(?:self|cls|_)$/.test(name) || new RegExp(uses).test(text);
}
