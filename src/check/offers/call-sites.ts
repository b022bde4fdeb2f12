/** The arguments that a project's code, tests and documentation give a function. */
import { escapeForPattern } from '../../core/words';
import path from 'node:path';
import { decodeUtf8 } from '../../host/files';
import { filesUnder, INSTALLED_OR_BUILT, sourceBytes } from '../../host/project-files';
import type { InputSyntax } from '../../languages/inputs';
import type { Project } from '../../languages/target';

export interface Argument {
  keyword?: string;
  /** Undefined if it needs the variables around it. */
  text: string | undefined;
}

const MOST = { chars: 600, lookBack: 2_000, sites: 40, files: 2_000, bytes: 8_000_000 };
const QUOTED = /("""|''')[^]*?\1|(["'])(?:\\.|(?!\2)[^\\\n])*\2|`(?:\\.|[^\\`])*`/y;

/**
 * The expressions from `from` on, between commas, up to one of `ends` outside any brackets.
 * Undefined if they do not end soon. It reads prose too, so it asks no parser.
 */
function expressionsAt(text: string, from: number, ends: string): string[] | undefined {
  const found = [''];
  let depth = 0;
  for (let at = from; at < Math.min(text.length, from + MOST.chars);) {
    QUOTED.lastIndex = at;
    const piece = QUOTED.exec(text)?.[0] ?? text[at]!;
    if (piece === '#' || text.startsWith('//', at)) {
      at = (text.indexOf('\n', at) + 1 || Infinity) - 1;
      continue;
    }
    at += piece.length;
    if (depth === 0 && ends.includes(piece)) return found.map((one) => one.trim()).filter(Boolean);
    depth += '([{'.includes(piece) ? 1 : ')]}'.includes(piece) ? -1 : 0;
    const last = found.at(-1)!;
    if (depth === 0 && piece === ',') found.push('');
    else found[found.length - 1] = /^\s$/.test(piece) ? `${last.trimEnd()} ` : last + piece;
  }
  return undefined;
}

const asPattern = (name: string): string => `(?<![\\w$])${escapeForPattern(name)}`;

/** What a variable was last given, shortly before `at`. */
function valueBefore(text: string, at: number, name: string): string | undefined {
  const from = Math.max(0, at - MOST.lookBack);
  const assignment = new RegExp(`(?<!\\.)${asPattern(name)} = `, 'g');
  const last = [...text.slice(from, at).matchAll(assignment)].at(-1);
  const values = last && expressionsAt(text, from + last.index + last[0].length, '\n;');
  return values?.length === 1 ? values[0] : undefined;
}

/** The arguments of each call of a function or method with this last name. */
export function* callsIn(text: string, name: string): Generator<Argument[]> {
  if (!text.includes(name)) return;
  const call = new RegExp(`(?<!(?:def|function|class) )${asPattern(name)}\\(`, 'g');
  for (const { index, 0: opening } of text.matchAll(call)) {
    const given = expressionsAt(text, index + opening.length, ')')?.map((written) => {
      const [, keyword, value = ''] = /^(?:(\w+) ?=(?![=>]) ?)?(.*)$/s.exec(written)!;
      const known = /^[a-z_$][\w$]*$/i.test(value) ? valueBefore(text, index, value) : undefined;
      return { keyword, text: known ?? value };
    });
    if (given?.length) yield given;
  }
}

export class CallSites {
  private readonly found = new Map<string, Argument[][]>();

  constructor(
    private readonly texts: readonly string[],
    private readonly syntax: InputSyntax,
    /** Those at the top of the function's file. */
    private readonly names: ReadonlySet<string>,
  ) {}

  of(name: string): Argument[][] {
    if (!this.found.has(name)) this.found.set(name, this.find(name));
    return this.found.get(name)!;
  }

  private find(name: string): Argument[][] {
    const sites = new Map<string, Argument[]>();
    let looks = MOST.sites * 10;
    for (const text of this.texts) {
      for (const written of callsIn(text, name)) {
        const site = written.map((one) =>
          this.standsAlone(one.text!) ? one : { ...one, text: undefined },
        );
        if (site.some((one) => one.text)) sites.set(JSON.stringify(site), site);
        if (sites.size === MOST.sites || --looks === 0) return [...sites.values()];
      }
    }
    return [...sites.values()];
  }

  /** A guess, since trying it costs little: a class or a function may well be built in. */
  private standsAlone(text: string): boolean {
    const isKnown = (name: string): boolean =>
      this.names.has(name) ||
      text.includes(`${name}(`) ||
      /=>|\b(lambda|function|for)\b/.test(text);
    const expression = `(${text})`;
    return (
      !/^\*|\b(this|super)\b[.,)]|^this$/.test(text) &&
      this.syntax.findStatements(expression).length === 1 &&
      this.syntax.findNames(expression).every(isKnown)
    );
  }
}

/** The project's sources and documents: the target file, then those named like it, then the rest. */
export async function projectTexts(project: Project, signal?: AbortSignal): Promise<string[]> {
  const { root, file, language, overrides, cells = [] } = project;
  const endings = [...language.extensions, '.md', '.mdx', '.rst'];
  const isWanted = (each: string): boolean => each !== file && endings.includes(path.extname(each));
  const { files } = await filesUnder(root, INSTALLED_OR_BUILT, isWanted, signal);
  const stem = path.parse(file).name;
  const distance = (each: string): number =>
    path.basename(each).includes(stem) ? 0 : each.startsWith(path.dirname(file)) ? 1 : 2;
  const texts = [...new Set([file, ...cells.map((cell) => cell.file)])].map(
    (own) => overrides[own]!,
  );
  let room = MOST.bytes;
  for (const each of files.sort((a, b) => distance(a) - distance(b)).slice(0, MOST.files)) {
    signal?.throwIfAborted();
    texts.push(overrides[each] ?? decodeUtf8(await sourceBytes(each)));
    if ((room -= texts.at(-1)!.length) < 0) break;
  }
  return texts;
}
