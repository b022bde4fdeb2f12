/** Divides a file into the parts that a prompt shows or leaves out. */
import type { OutlineFunction, Source } from '../../core/outline';
import { boundBy, codeOf } from '../../core/words';
import { isPython, kindsOf, type LineKind } from './prose';

/** A function, a statement, or the head of a class or of another block that holds functions. */
export interface Part {
  file: string;
  /** Its lines of code, without documentation. */
  lines: number[];
  code: string;
  /** The function that it is, or null for other code. */
  name: string | null;
  /** The names by which other code refers to it. */
  defines: string[];
  /** The names of what it fills or alters: `TABLE` for `TABLE[key] = 1`. */
  changes: string[];
  /** Its names follow a dot. */
  isMember: boolean;
  isClass: boolean;
  /** It opens a function, so what it holds has no name outside. */
  isScope: boolean;
  /** The head of the block that it stands in. */
  holder: Part | null;
  /** It is shown whenever its holder is, as a closing brace or a dataclass's field must be. */
  isFrame: boolean;
}

/** The name under which a module's own value is defined. */
export const EXPORTED = 'module.exports';
/** Past this, a block around a function that is wanted is shown part by part. */
const WHOLE_BLOCK_CHARS = 2_000;

const NAME = '[\\p{L}_$#][\\p{L}\\d_$]*';
const pattern = (text: string, flags = ''): RegExp => new RegExp(text, `u${flags}`);
const MODIFIERS =
  '^\\s*(?:(?:export|default|declare|abstract|async|static|private|protected|public|readonly|const|let|var) )*';
const CLASS = pattern(`${MODIFIERS}(?:(${NAME}) = )?class\\b ?(${NAME})?`);
const ENUM = pattern(`${MODIFIERS}enum (${NAME})`);
const FUNCTION = pattern(
  `${MODIFIERS}(?:(?:def|function)\\b ?\\*? ?(${NAME})|([\\p{L}\\d_$.]+) = (?:async )?(?:function\\b|(?:\\([^)]*\\)|${NAME}) =>))`,
);
const METHOD = pattern(`${MODIFIERS}(?:[gs]et |\\* ?)?(${NAME})\\(.*\\{$`);
const FIELD = pattern(`${MODIFIERS}(${NAME})[!?]?\\s*[:=;]`);
const MEMBER_ASSIGNED = pattern(`^\\s*(${NAME})(?:\\.${NAME})*\\.(${NAME}) ?=[^=]`);
const DECLARATOR = pattern(`^\\s+${NAME}( = .*)?[,;]$`);
/** `out` in `out[key] = x`, `out.append(x)`, `out += x` and `register(out)`. */
const ALTERED = pattern(
  `^\\s*(?:del )?(?:(?:Object\\.\\w+|${NAME})\\((${NAME})|(${NAME})(?:[.[]| ?[-+|*]=))`,
);
const DECLARED = pattern(`\\b(?:def|class|function) (${NAME})`, 'g');
const FUNCTION_BODY = /^(( *)\S.*?(?:\bfunction\b|=>).*|( *)def .*)(?:\n\2\3 .*)+/gm;
const FALLBACK = /^[^(]*=[^(]*(\|\||\?\?) ?function\b/;
const KEYWORD = /^(import|from|as|export|default|const|let|var|type|if|for|try|else|self|this)$/;
const CONTINUES = /^\s*([)\]}.?:|&]|(else|elif|except|finally|catch)\b)/;
/** At Python's top level, the line after such a one goes on with it, whatever its indent. */
const IN_BRACKETS = /[([{,\\]\s*(#[^'"]*)?$/;
const ONLY_IMPORTS = /^\s*(import|from) [^;]*;?$|^[^=]*= require\([^)]*\)[,;]?$/;
const EXPORTS_OBJECT = /^(module\.exports ?= ?|export default )\{$/;
const CONSTRUCTOR = /^\s*(def __(init|new)__|constructor)\(/;

export const linesOf = (text: string): string[] => text.replace(/\n$/, '').split('\n');
const namesIn = (text: string): string[] =>
  (text.match(pattern(NAME, 'g')) ?? []).filter((name) => !KEYWORD.test(name));
const indentOf = (line: string): number => line.search(/\S/);

export const isImport = ({ name, code }: Part): boolean =>
  name === null && /^\s*(import|from) |\brequire\(/m.test(code);

/** It opens the object that a module exports, whose entries are as free-standing as constants. */
export const isExports = (part: Part | null): boolean =>
  part !== null && EXPORTS_OBJECT.test(part.code.split('\n', 1)[0]!);

/** It does nothing else. */
export const isOnlyImport = ({ name, code }: Part): boolean =>
  name === null && ONLY_IMPORTS.test(code);

/**
 * Blocks are found by indentation, and stretched to what the outline knows. So a file with an empty
 * outline is divided too. The functions in `wanted` are never divided.
 */
export function partsOf(source: Source, wanted: ReadonlySet<OutlineFunction>): Part[] {
  const { file, outline } = source;
  const texts = ['', ...linesOf(source.text)];
  const kinds: LineKind[] = ['prose', ...kindsOf(source, texts.slice(1))];
  const functions = new Map(outline.functions.toReversed().map((item) => [item.line, item]));
  const statements = new Set(outline.statements.map(({ line }) => line));
  const wantedLines = new Set(
    outline.functions.flatMap((item) => (wanted.has(item) ? item.line : [])),
  );
  const reach = new Map<number, number>();
  for (const { startLine, endLine } of [...outline.statements, ...outline.functions])
    reach.set(startLine, Math.max(endLine, reach.get(startLine) ?? 0));
  const textOf = (lines: number[]): string => lines.map((line) => texts[line]).join('\n');

  /** Each with the line that follows its decorators. */
  function blocksIn(lines: number[]): { own: number[]; head: number }[] {
    const blocks: { own: number[]; head: number }[] = [];
    let [end, indent, isDecorated] = [0, 0, false];
    for (const line of lines) {
      const [text, last] = [texts[line]!, blocks.at(-1)];
      const isBeside = indentOf(text) === indent && kinds[line] === 'code';
      const before = texts[last?.own.at(-1) ?? 0]!;
      const isOpen =
        /(\|\||&&|[=+?])$/.test(before) ||
        (isPython(file) && indent === 0 && IN_BRACKETS.test(before));
      const goesOn = isOpen || (isBeside ? CONTINUES.test(text) : indentOf(text) > indent);
      if (last && (line <= end || kinds[line] === 'quoted' || goesOn || isDecorated)) {
        last.own.push(line);
        if (isDecorated && isBeside && !goesOn && !/^\s*@/.test(text))
          [last.head, isDecorated] = [line, false];
      } else {
        blocks.push({ own: [line], head: line });
        [indent, isDecorated] = [indentOf(text), /^\s*@.*[^;]$/.test(text)];
      }
      end = Math.max(end, reach.get(line) ?? 0);
    }
    return blocks;
  }

  function divide(lines: number[], holder: Part | null, holdsMembers: boolean): Part[] {
    const isBuilt = holder?.isClass && lines.some((line) => CONSTRUCTOR.test(texts[line]!));
    return blocksIn(lines).flatMap(({ own, head }) => {
      const [first, outlined] = [texts[head]!, functions.get(head)];
      const type = CLASS.exec(first);
      // In `var f = native || function other() {`, the name may well stand for something else.
      const isData = type || (FALLBACK.test(first) && !wantedLines.has(head));
      const name = isData ? null : functionName(first, outlined, holder);
      const inner = own.filter((line) => line > head);
      const isDivided =
        type || EXPORTS_OBJECT.test(first)
          ? inner.length > 0
          : !wantedLines.has(head) &&
            inner.some((line) => wantedLines.has(line)) &&
            textOf(own).length > WHOLE_BLOCK_CHARS;
      // `var a = 1,` with a line for each further name.
      const isList = /^\s*(var|let|const) [^{[].*,$/.test(first) && !type;
      if (isList && inner.length > 0 && inner.every((line) => DECLARATOR.test(texts[line]!))) {
        const [lead] = divide([head], holder, false);
        const rest = inner.flatMap((line) => divide([line], lead!, false));
        return [lead!, ...rest.map((part) => ({ ...part, isFrame: false }))];
      }
      const shown = isDivided ? own.filter((line) => line <= head) : own;
      const names = namesOf(textOf(shown.filter((line) => line >= head)), name, holdsMembers);
      if (type) names.defines.push(...[type[1] ?? [], type[2] ?? []].flat());
      const isField = name === null && !type && holdsMembers && FIELD.test(first);
      // Beside a constructor, a field with only a type says nothing.
      if (isField && isBuilt && !textOf(own).includes('=')) names.defines = [];
      const part: Part = {
        ...{ file, lines: shown, code: textOf(shown), name, ...names, holder },
        isClass: type !== null,
        isScope: isDivided && outlined !== undefined && !type,
        isFrame: isExports(holder)
          ? first.includes('...')
          : isField
            ? !isBuilt || /^\s*__/.test(first)
            : holder !== null && name === null && !type && !statements.has(head),
      };
      if (!isDivided) return part;
      // What closes the block, or begins its next arm, stands as far out as its head.
      const isEdge = (line: number): boolean =>
        kinds[line] === 'code' &&
        indentOf(texts[line]!) <= indentOf(first) &&
        CONTINUES.test(texts[line]!) &&
        (line === own.at(-1) || indentOf(texts[inner[0]!]!) > indentOf(first));
      const edges = inner.filter(isEdge);
      Object.assign(part, { lines: [...shown, ...edges], code: textOf([...shown, ...edges]) });
      const isObject = !outlined && /[=(] ?\{$/.test(first);
      const rest = inner.filter((line) => !isEdge(line));
      return [part, ...divide(rest, part, part.isClass || isObject)];
    });
  }

  const code = kinds.flatMap((kind, line) => (kind === 'prose' ? [] : line));
  return withFillers(divide(code, null, false));
}

function functionName(
  first: string,
  outlined: OutlineFunction | undefined,
  holder: Part | null,
): string | null {
  const declared = FUNCTION.exec(first) ?? (holder?.isClass ? METHOD.exec(first) : null);
  const written = declared?.[1] ?? declared?.[2];
  // A statement that only hands a callback to something is data.
  if (outlined && (written || !outlined.name.endsWith('>'))) return outlined.name;
  return written ? [holder?.defines[0] ?? [], written].flat().join('.') : null;
}

function namesOf(
  text: string,
  name: string | null,
  isMember: boolean,
): Pick<Part, 'defines' | 'changes' | 'isMember'> {
  const exported = /^\s*(module\.exports ?=|export default )/.test(text) ? [EXPORTED] : [];
  const [, owner, member] = (exported.length === 0 && MEMBER_ASSIGNED.exec(text)) || [];
  if (owner && member) {
    const changes = /^(exports|module|this)$/.test(owner) ? [] : [owner];
    return {
      defines: [member === 'prototype' ? owner : member],
      changes,
      isMember: member !== 'prototype',
    };
  }
  const own =
    name?.split('.').at(-1) ?? (ENUM.exec(text) ?? (isMember ? FIELD.exec(text) : null))?.[1];
  if (own !== undefined || exported.length > 0 || CLASS.test(text))
    return { defines: [own ?? [], exported].flat(), changes: [], isMember };

  // What only a type checker reads decides nothing.
  const code = /^\s*if \S*TYPE_CHECKING:/.test(text) && !/\belse:/.test(text) ? '' : codeOf(text);
  const imported = code.match(/(?:^|(?<=\s))import (?:\([^)]*\)|[^{\n]*\{[^}]*\}|.*)/gm) ?? [];
  // Only a block's lines are statements of their own, and those of `var a = 1, b = 2`.
  const isBlock = /^\s*((if|for|try|while|with)\b|(var|let|const) [^{[].*,\n)/.test(code);
  const unpacked = /^\s*(?:export )?(?:const|let|var) (?:[{[][^=]*=|[^=]*$)/.exec(code) ?? [];
  const declared = isBlock ? [...code.matchAll(DECLARED)] : [];
  const named = [...imported, ...unpacked, ...declared.map(([, each]) => each)];
  const [defines, changes] = [namesIn(named.join(' ')), [] as string[]];
  for (const line of isBlock
    ? code.replace(FUNCTION_BODY, '$1').split('\n')
    : code.split('\n', 1)) {
    const altered = /^\s*(if|for|while|return)\b/.test(line) ? null : ALTERED.exec(line);
    if (altered) changes.push(...namesIn(altered.slice(1).join(' ')));
    else if (!/^\s*for\b|^\s+\w+=\S/.test(line)) defines.push(...line.split(';').flatMap(boundBy));
    else if (!isBlock) defines.push(...boundBy(line));
  }
  return { defines, changes, isMember };
}

/** A call such as `register('a')` changes whatever its function fills. */
export function withFillers(parts: Part[]): Part[] {
  const filled = new Map<string, string[]>();
  for (const { name, defines, code, isMember } of parts) {
    if (name === null || isMember) continue;
    const altered = code.matchAll(
      /^\s+(\w+)(?:\[.*\] ?=[^=]|\.(?:append|push|add|set|update)\()/gm,
    );
    filled.set(
      defines[0]!,
      [...altered].map(([, each]) => each!),
    );
  }
  for (const part of parts)
    if (part.name === null)
      part.changes.push(...(filled.get(/^\s*(\w+)\(/.exec(part.code)?.[1] ?? '') ?? []));
  return parts;
}
