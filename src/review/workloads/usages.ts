/** Calls that stand in the project's tests and benchmarks, each with the set-up that it needs. */
import path from 'node:path';
import { interleaved } from '../../core/lists';
import { changedBy, escapeForPattern } from '../../core/words';
import { decodeUtf8, relativeTo, withPlainLineEndings } from '../../host/files';
import { filesUnder, INSTALLED_OR_BUILT, sourceBytes } from '../../host/project-files';
import type { InputSyntax } from '../../languages/inputs';
import type { Syntax, Usage } from '../../languages/language';
import type { Project } from '../../languages/target';
import type { Seed } from '../behaviour/seeds';
import { isImplicit } from '../changes/parts';
import type { Input } from '../format';
import { calledAs, callersIn, withCallers, type Caller } from './aim';

const MOST = { files: 3000, callerFiles: 10, names: 40, usingFiles: 5, usages: 60, chars: 4000 };
const BENCHMARKS = /bench|(^|[/._-])perf/i;
const TESTS = /(^|\/)(__tests__|tests?|spec)[/._-]|[._-](test|spec)\.\w+$/;
/** A loop's body may stand on its header's line. */
const LINE_OR_BODY = /\n|(?<=[):{]) /;
const IMPORTS = /^(import|from)\b[^\n]*(\n[ \t)}].*)*$|= *require\(/;

/** Gives a usage the statements that its call depends on. Undefined if they cannot run in the file. */
export function setUpWriter(
  /** The names at the top of the reviewed file, where a set-up runs. */
  own: ReadonlySet<string>,
  syntax: InputSyntax,
): (usage: Usage) => Input | undefined {
  const known = new Map<string, { declares: string[]; changes: string[] }>();
  const read = (code: string): { declares: string[]; changes: string[] } => {
    if (!known.has(code)) {
      const declares = syntax.findStatements(code).flatMap(({ names }) => names);
      const changes = declares.length > 0 ? [] : code.split(LINE_OR_BODY).flatMap(changedBy);
      known.set(code, { declares, changes });
    }
    return known.get(code)!;
  };
  return ({ before, call }) => {
    const needed = new Set(syntax.findNames(call));
    const variables = new Set(
      before.flatMap((code) => (IMPORTS.test(code) ? [] : read(code).declares)),
    );
    const kept = new Set<number>();
    // A function may use one that is defined after it.
    for (let count = -1; count < kept.size;) {
      count = kept.size;
      for (const [at, code] of [...before.entries()].reverse()) {
        const { declares, changes } = read(code);
        // The file's own names must stay those of the version that is running.
        const gives = IMPORTS.test(code) ? declares.filter((name) => !own.has(name)) : declares;
        const alters = changes.filter((name) => variables.has(name));
        if (kept.has(at) || ![...gives, ...alters].some((name) => needed.has(name))) continue;
        if (gives.some((name) => own.has(name))) return undefined;
        kept.add(at);
        for (const name of syntax.findNames(code)) needed.add(name);
        const rest = code.slice(code.indexOf('=') + 1);
        for (const name of declares)
          if (!code.includes('=') || !syntax.findNames(rest).includes(name)) needed.delete(name);
      }
    }
    const setup = before.filter((_, at) => kept.has(at)).join('\n');
    return setup.length + call.length > MOST.chars ? undefined : { setup, call };
  };
}

const mentioning = (words: readonly string[]): RegExp =>
  new RegExp(`(?<![\\w$])(${words.map(escapeForPattern).join('|')})(?![\\w$])`);

/** The project's other source files, as the original has them. */
export class OtherFiles {
  private readonly callers = new Map<string, Caller[]>();

  private constructor(
    /** By name, the nearest to the reviewed file first. */
    private readonly texts: [name: string, text: string][],
    private readonly project: Project,
    private readonly syntax: Syntax,
  ) {}

  static async read(project: Project, syntax: Syntax, signal?: AbortSignal): Promise<OtherFiles> {
    const { root, file, language, overrides, cells } = project;
    // No other file can import a notebook.
    const isWanted = (each: string): boolean =>
      !cells && language.extensions.includes(path.extname(each));
    const { files } = await filesUnder(root, INSTALLED_OR_BUILT, isWanted, signal);
    const stem = path.parse(file).name.toLowerCase();
    const distance = (each: string): number =>
      path.basename(each).toLowerCase().includes(stem)
        ? 0
        : each.startsWith(path.dirname(file))
          ? 1
          : 2;
    const texts: [string, string][] = [];
    for (const each of files.sort((a, b) => distance(a) - distance(b)).slice(0, MOST.files)) {
      signal?.throwIfAborted();
      const text = overrides[each] ?? withPlainLineEndings(decodeUtf8(await sourceBytes(each)));
      texts.push([relativeTo(root, each), text]);
    }
    return new OtherFiles(texts, project, syntax);
  }

  /** The functions, with their callers anywhere in the project. */
  leadingTo(names: readonly string[]): string[] {
    const mayCall = (words: string[]): Caller[] => {
      const pattern = mentioning(words);
      return this.texts
        .filter(([name, text]) => !TESTS.test(name) && !BENCHMARKS.test(name) && pattern.test(text))
        .slice(0, MOST.callerFiles)
        .flatMap(([name, text]) => {
          if (!this.callers.has(name)) this.callers.set(name, callersIn(text, name, this.syntax));
          return this.callers.get(name)!;
        });
    };
    return withCallers(names, mayCall).slice(0, MOST.names);
  }

  /** The benchmarks that name any of the functions, and the calls of them in tests. */
  usagesOf(names: readonly string[], withTests: boolean): Seed[] {
    const { root, file, overrides } = this.project;
    const { inputs } = this.syntax;
    const words = names.map(calledAs);
    if (words.length === 0) return [];
    // No benchmark names an operator's method, so any that names its class may run it.
    const classes = names.filter(isImplicit).map((name) => name.split('.').at(-2)!);
    const [inTests, inBenchmarks] = [words, [...words, ...classes]].map(mentioning);
    const isBenchmark = ([name, text]: [string, string]): boolean =>
      BENCHMARKS.test(name) || (TESTS.test(name) && /\bbenchmark[.(\n]/.test(text));
    const benchmarks = this.texts
      .filter((one) => inBenchmarks!.test(one[1]) && isBenchmark(one))
      .slice(0, MOST.usingFiles);
    const tests = this.texts
      .filter(
        (one) => withTests && TESTS.test(one[0]) && inTests!.test(one[1]) && !isBenchmark(one),
      )
      .slice(0, MOST.usingFiles);
    const own = new Set(inputs.findStatements(overrides[file]!).flatMap((one) => one.names));
    const withSetup = setUpWriter(own, inputs);
    const target = relativeTo(root, file);
    const usagesIn = ([name, text]: [string, string], wanted: string[]): Usage[] =>
      this.syntax
        .findUsages(text, { file: name, target }, new Set(wanted))
        .filter((usage) => withTests || usage.isBenchmark);
    const usages = [
      ...benchmarks.map((one) => usagesIn(one, [...words, ...classes])),
      ...tests.map((one) => usagesIn(one, words)),
    ];
    return interleaved(usages)
      .sort((a, b) => Number(b.isBenchmark) - Number(a.isBenchmark))
      .slice(0, MOST.usages)
      .flatMap((usage): Seed[] => {
        const input = withSetup(usage);
        return input ? [{ input, origin: usage.isBenchmark ? 'benchmark' : 'test' }] : [];
      });
  }
}
