import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Argument } from '../../../core/actual';
import { namesIn } from '../../../core/words';
import { javascript } from '../../../languages/javascript';
import { layoutOutline } from './layout';
import type { Paused } from './step-frame';

const MOST_VARIABLES = 100;
const MOST_CHILDREN = 50;
const DEEPEST = 3;
const VALUE_CHARS = 2000;
/** Each is a round trip to the adapter. */
const REQUESTS_PER_VARIABLE = 12;

const NOT_LOCAL = /^(globals?|statics?|module|script)\b/i;
/** The types of the runtime's own objects, and of modules. They hold the environment, and much else. */
const RUNTIME = /^(global|globalThis|Window|\w*GlobalScope|process|[Mm]odule|_Environ)$/;
const DEFINITION = /^(\w*[Ff]unction|type|builtin_function_or_method)$/;
/** The code shows what these are. */
const DEFINED_NAME = /(?<=\b(?:function\*?|class|def) +)[\w$]+|(?<=^const +)[\w$]+/gm;
const COMMONJS = ['require', 'module', 'exports', '__filename', '__dirname'];
const FROM_LIBRARY = /^(?:import\b[^'"]*|(?:const|let|var)\b[^=;]*=\s*require\()['"][^.]/gm;
/** What adapters add to a value's own fields. */
const MACHINERY =
  /^(\w+ variables|len\(\)|\[\[.*\]\]|__proto__|_vptr.*|\[raw.*\]|~r\d+|\(return\).*)$/i;
/** The text leaves out what the value holds. */
const SUMMARY =
  /^$|\.\.\.|…|0x[\da-f]{4,}|@\d+|\b(of length|with \d+ elements?|size ?=)|^[\w.:<>]+\(?\)?\s*(\{\})?$/i;

const isRuntimes = ({ type = '', value }: DebugProtocol.Variable): boolean =>
  RUNTIME.test(type) || RUNTIME.test(/^\w+(?= \{|$)/.exec(value)?.[0] ?? '');

/** Gives whether a variable is the program's own, and bears on the paused function. */
function relevance({
  text,
  language,
  stack,
}: Paused): (variable: DebugProtocol.Variable, isLocal: boolean) => boolean {
  const { name: frameName, line } = stack[0]!;
  const [own] = layoutOutline(text, language, frameName, [line]).functions;
  const code = own
    ? text
        .split('\n', own.endLine)
        .slice(own.line - 1)
        .join('\n')
    : text;
  const [inFile, inFunction] = [new Set(namesIn(text)), new Set(namesIn(code))];
  const defined = new Set(text.match(DEFINED_NAME));
  const isJavaScript = javascript.editorIds.includes(language);
  const given = isJavaScript
    ? [...COMMONJS, ...namesIn(text.match(FROM_LIBRARY)?.join() ?? '')]
    : [];
  return (variable, isLocal) => {
    const [name = variable.name] = namesIn(variable.name);
    if (isRuntimes(variable) || given.includes(name)) return false;
    // Elsewhere a method reads its object's fields without naming the object.
    if (name === 'this') return !isJavaScript || inFunction.has('this') || inFunction.has('super');
    const isInner = isLocal && own !== undefined;
    if (DEFINITION.test(variable.type ?? '') && (!isInner || defined.has(name))) return false;
    return (isInner ? inFile : inFunction).has(name);
  };
}

/**
 * The paused frame's variables and the globals that it names, as the user's debugger shows them,
 * with their parts written out.
 */
export async function variablesOf(paused: Paused): Promise<Argument[]> {
  const { link, stack } = paused;
  const list = async (
    variablesReference: number,
    paged = false,
  ): Promise<DebugProtocol.Variable[]> => {
    const page = paged && { filter: 'indexed', start: 0, count: MOST_CHILDREN + 1 };
    const { variables } = await link.request<DebugProtocol.VariablesResponse['body']>('variables', {
      variablesReference,
      ...page,
    });
    return variables.filter(({ name }) => !MACHINERY.test(name));
  };

  async function written(variable: DebugProtocol.Variable): Promise<Argument> {
    let [requests, cut] = [0, false];
    const write = async (one: DebugProtocol.Variable, depth: number): Promise<string> => {
      const { value, variablesReference, indexedVariables = 0, presentationHint } = one;
      if (isRuntimes(one)) return `<${one.type ?? 'runtime'}>`;
      const isText = /^\S*\s*["'`]/.test(value);
      // Opening a lazy value would run a getter.
      if (!variablesReference || isText || presentationHint?.lazy || !SUMMARY.test(value))
        return value;
      const mayOpen = depth < DEEPEST && requests++ < REQUESTS_PER_VARIABLE;
      const paged = indexedVariables > MOST_CHILDREN;
      const parts = mayOpen ? await list(variablesReference, paged).catch(() => null) : null;
      cut ||= parts === null || parts.length > MOST_CHILDREN;
      if (parts === null) return value || '…';
      const isList = parts.every(({ name }) => /^\[?\d+\]?$/.test(name));
      const texts: string[] = [];
      for (const part of parts.slice(0, MOST_CHILDREN)) {
        texts.push((isList ? '' : `${part.name}: `) + (await write(part, depth + 1)));
      }
      if (texts.length === 0) return value || '{}';
      const inside = texts.join(', ') + (parts.length > MOST_CHILDREN ? ', …' : '');
      return isList ? `[${inside}]` : `{${inside}}`;
    };
    const value = await write(variable, 0);
    const { name } = variable;
    return { name, value: value.slice(0, VALUE_CHARS), cut: cut || value.length > VALUE_CHARS };
  }

  const { scopes } = await link.request<DebugProtocol.ScopesResponse['body']>('scopes', {
    frameId: stack[0]!.id,
  });
  const cheap = scopes.filter(
    ({ name, expensive, presentationHint }) =>
      !expensive && presentationHint !== 'registers' && !/^registers?\b/i.test(name),
  );
  const isRelevant = relevance(paused);
  const found = new Map<string, Argument>();
  for (const { name, variablesReference } of cheap) {
    for (const variable of variablesReference ? await list(variablesReference) : []) {
      if (!isRelevant(variable, !NOT_LOCAL.test(name))) continue;
      // Inner scopes come first, and hide the outer ones' names.
      if (found.size < MOST_VARIABLES && !found.has(variable.name)) {
        found.set(variable.name, await written(variable));
      }
    }
  }
  return [...found.values()];
}
