import fs from 'node:fs';
import path from 'node:path';
import { LIMITS } from '../../../../core/limits';
import { decodeUtf8, relativeTo } from '../../../../host/files';
import type { ProbeRequest } from '../../../protocol';
import { isSource, isTypeScript } from '../../source/extensions';
import { withOwnBuiltins } from '../builtins';
import { loadBundle } from '../bundles';
import { Channel } from '../channel';
import {
  numberSites,
  type Compiled,
  type Compiler,
  type Facts,
  type Format,
  type Job,
  type Snippet,
  type Variant,
  type VisitedLine,
  type Watch,
} from '../compile/job';
import { Cache } from './cache';
import { isDeclaredModule, typeScriptOptions } from './settings';
import { isInWorkspace, withoutVirtual } from './workspace';

// Taken now, because the probe hooks it for the program, and a test may mock it.
const { readFileSync } = fs;

/** How a pass wants the project compiled. It is plain data, so that other threads can have it. */
export interface Recipe {
  request: ProbeRequest;
  variant: Variant;
  watch: Watch | null;
  test: { file: string; title: string } | null;
  /** Shared by all threads, and indexed by `COUNTER`. */
  counters: Int32Array;
}

export const COUNTER = { sites: 0, generation: 1, threads: 2, running: 3 } as const;

export const newCounters = (): Int32Array => new Int32Array(new SharedArrayBuffer(16));

/** How a file is reached. For the `entry`, either way is open. */
export type Reach = 'import' | 'require' | 'entry' | 'runner';

function formatFor(reach: Reach, declaredModule: boolean, facts: Facts): Format {
  if (reach === 'runner') return 'source';
  if (reach === 'require') return 'commonjs';
  if (declaredModule || facts.topLevelAwait) return 'module';
  // Outside a module package, TypeScript's `import` compiles to `require`.
  const asRequire = reach === 'entry' && facts.compiled && !facts.importMeta;
  return facts.moduleSyntax && !asRequire ? 'module' : 'commonjs';
}

const visitedIn = ({ root, options }: ProbeRequest<'checkpoints'>, file: string): VisitedLine[] =>
  options.lines.flatMap((asked) =>
    asked.file === relativeTo(root, withoutVirtual(file))
      ? { line: asked.line, names: asked.names }
      : [],
  );

/** The project's files, compiled for one pass. The parser is loaded only when the cache misses. */
export class Sources {
  private readonly cache: Cache;
  private readonly texts = new Map<string, string>();
  private readonly known = new Map<string, Compiled>();
  private channel: Channel | undefined;

  constructor(readonly recipe: Recipe) {
    this.cache = new Cache(recipe.request.cacheDir);
  }

  /** Whether its steps and costs are the project's own. */
  isProject(file: string): boolean {
    if (file === this.recipe.request.file) return true;
    return this.isInProject(file) && this.text(file).length <= LIMITS.sourceBytes;
  }

  /** Whether it is a source file of the project or its workspace, of any size. */
  isInProject(file: string): boolean {
    const { root, file: target } = this.recipe.request;
    if (file === target) return true;
    // Foretrace may itself be installed in the project.
    return isInWorkspace(root, file) && path.dirname(file) !== __dirname && isSource(file);
  }

  /** Whether it goes through the compiler: a linked package's TypeScript does, uninstrumented. */
  covers(file: string): boolean {
    return withOwnBuiltins(
      () => isTypeScript(file) || file.endsWith('.jsx') || this.isProject(file),
    );
  }

  /** Tells Foretrace that the program depends on a file, if that is the project's. */
  tellLoaded(file: string): void {
    const { request } = this.recipe;
    if (!request.watch || file === request.file) return;
    withOwnBuiltins(() => {
      if (!isInWorkspace(request.root, file) || path.dirname(file) === __dirname) return;
      const name = relativeTo(request.root, withoutVirtual(file));
      (this.channel ??= new Channel(request)).send({ type: 'loaded', file: name });
    });
  }

  text(file: string): string {
    if (!this.texts.has(file)) this.tellLoaded(file);
    const text =
      this.recipe.request.overrides[withoutVirtual(file)] ??
      this.texts.get(file) ??
      decodeUtf8(readFileSync(file));
    this.texts.set(file, text);
    return text;
  }

  compiled(file: string, reach: Reach): Compiled {
    return withOwnBuiltins(() => this.findOrCompile(file, reach));
  }

  private findOrCompile(file: string, reach: Reach): Compiled {
    const job = this.jobFor(file);
    const choose = (facts: Facts): Format => formatFor(reach, job.declaredModule, facts);
    const formats: Format[] = reach === 'runner' ? ['source'] : ['commonjs', 'module'];
    const slot = (format: Format): string =>
      `${job.variant} ${format} ${job.isTarget} ${job.isMain} ${file}`;
    const fits = (found?: Compiled): found is Compiled =>
      !!found && choose(found.facts) === found.format;

    let found = formats.map((format) => this.known.get(slot(format))).find(fits);
    for (const format of formats) {
      const kept = found ?? this.cache.read<Compiled>(slot(format), job);
      if (fits(kept)) found = kept;
    }
    if (found === undefined) {
      found = loadBundle<Compiler>('compiler').compile(job, choose, loadBundle);
      this.cache.write(slot(found.format), job, found);
    }
    this.known.set(slot(found.format), found);
    return found;
  }

  /** Code that is ready to run, with site numbers that no other file or thread has. */
  numbered({ code, sites }: Compiled): string {
    if (this.recipe.variant === 'plain') return code;
    // Number 0 stands for no site.
    const first = 1 + Atomics.add(this.recipe.counters, COUNTER.sites, sites.length);
    return withOwnBuiltins(() => numberSites(code, first));
  }

  private jobFor(file: string): Job {
    const { request, variant, watch, test } = this.recipe;
    const isTarget = file === request.file;
    const visited =
      variant === 'visits' ? visitedIn(request as ProbeRequest<'checkpoints'>, file) : undefined;
    return {
      file,
      text: this.text(file),
      variant: this.isProject(file) && visited?.length !== 0 ? variant : 'plain',
      declaredModule: isDeclaredModule(file),
      options: typeScriptOptions(file),
      isTarget,
      isMain: isTarget && request.entry?.kind === 'script',
      watch: isTarget ? watch : null,
      test: file === test?.file ? test.title : null,
      ...(visited?.length && { visited }),
    };
  }
}

/** Stands for the call beside statements that are only run. */
export const NO_CALL = 'void 0';

/** Compiles a call and its set-up for the target file. Throws `InputError` if they do not parse. */
export function snippetFor(
  request: ProbeRequest,
  setup: string | null,
  call: string,
  what = 'set-up',
): Snippet {
  const cache = new Cache(request.cacheDir);
  const { file, overrides } = request;
  const pragmas = overrides[file]?.match(/@jsx\w*\s+[^\s*]+/g)?.join(' ') ?? '';
  const inputs = {
    setup: setup ?? '',
    what,
    call,
    file,
    options: typeScriptOptions(file),
    pragmas,
  };
  const compile = (): Snippet =>
    loadBundle<Compiler>('compiler').compileSnippet(inputs, loadBundle);
  // A pass may try thousands of calls of its own making, which no later pass will want.
  const { entry } = request;
  const isOwn = entry?.kind === 'call' && setup === entry.setup && call === entry.call;
  if (call !== NO_CALL && !isOwn) return compile();
  const slot = JSON.stringify(inputs);
  let snippet = cache.read<Snippet>(slot, inputs);
  if (snippet === undefined) {
    snippet = compile();
    cache.write(slot, inputs, snippet);
  }
  return snippet;
}
