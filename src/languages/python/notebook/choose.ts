/** Which cell a call is about, and how many cells it needs. Cells count from 1. */
import { inputs } from '../inputs';
import { nodesIn, ParsedFile, pathOf, type Definition } from '../syntax/tree';
import { findVariables } from '../variables';

/** Built-in names that notebooks often reuse. A cell that does is no reason to run it first. */
const REUSED =
  /^(abs|all|any|bin|dict|dir|filter|format|hash|id|input|int|iter|len|list|map|max|min|next|pow|range|round|set|sorted|str|sum|tuple|type|zip)$/;

/** The last cell with a definition that fits, since a later one replaces an earlier. */
function lastWith(
  texts: readonly string[],
  name: string,
  fits: (path: string, definition: Definition) => boolean,
): number | undefined {
  const has = (text: string): boolean =>
    text.includes(name) &&
    new ParsedFile(text).definitions.some((each) => fits(pathOf(each).join('.'), each));
  return texts.findLastIndex(has) + 1 || undefined;
}

/** `name` is as `--function` takes it: whole, or an ending. */
export function cellDefining(texts: readonly string[], name: string): number | undefined {
  const last = name.split('.').at(-1)!;
  return (
    lastWith(texts, last, (path) => path === name) ??
    lastWith(texts, last, (path) => path.endsWith(`.${name}`))
  );
}

/** The cell that defines the outermost function that the call names. */
export function cellCalledBy(
  texts: readonly string[],
  call: string,
  setup = '',
): number | undefined {
  const mentioned = inputs.findNames(`${setup}\n${call}`);
  const callees = nodesIn(call, 'CallExpression').map(({ firstChild }) => firstChild!);
  const named = [
    ...callees,
    ...nodesIn(call, 'MemberExpression'),
    ...nodesIn(call, 'VariableName'),
  ];
  for (const node of named) {
    const word = node.name === 'MemberExpression' ? node.lastChild! : node;
    const name = call.slice(word.from, word.to);
    const isMethod = ({ name: own, around }: Definition): boolean =>
      own === name && around.at(-1)?.kind === 'class';
    const found =
      word === node
        ? lastWith(texts, name, (path) => path === name)
        : (lastWith(
            texts,
            name,
            (_, it) => isMethod(it) && mentioned.includes(it.around[0]!.name),
          ) ?? lastWith(texts, name, (_, it) => isMethod(it)));
    if (found !== undefined) return found;
  }
  return undefined;
}

function namesReadBy(code: string): string[] {
  const parameters = nodesIn(code, 'VariableName').filter(
    ({ parent }) => parent?.name === 'ParamList',
  );
  const own = new Set([
    ...parameters.map(({ from, to }) => code.slice(from, to)),
    ...findVariables(code).flatMap(({ kind, name }) => (kind === 'local' ? name : [])),
  ]);
  return inputs.findNames(code).filter((name) => !own.has(name) && !REUSED.test(name));
}

/** `first`, or a later cell if only that defines a name which the call leads to. */
export function lastCellNeeded(
  texts: readonly string[],
  first: number,
  call: string,
  setup = '',
): number {
  const statements = texts.flatMap((text, index) =>
    inputs
      .findStatements(text)
      .map(({ from, to, names }) => ({ cell: index + 1, names, code: text.slice(from, to) })),
  );
  const given = inputs.findStatements(setup).flatMap(({ names }) => names);
  const wanted = new Set(namesReadBy(`${setup}\n${call}`).filter((name) => !given.includes(name)));
  let last = first;
  for (const name of wanted) {
    const makers = statements.filter(({ names }) => names.includes(name));
    const maker = makers.findLast(({ cell }) => cell <= last) ?? makers[0];
    last = Math.max(last, maker?.cell ?? 0);
    // What any other statement reads was there when it ran.
    if (maker && /^(@|def |async def |class )/.test(maker.code))
      for (const read of namesReadBy(maker.code)) wanted.add(read);
  }
  return last;
}
