import Module, { createRequire, register } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError } from '../../../../core/errors';
import { attempt, type Ending } from '../attempt';
import { withOwnBuiltins } from '../builtins';
import { bundlePath } from '../bundles';
import type { Compiled, Snippet } from '../compile/job';
import { Runtime, type Listener } from '../runtime';
import { hookRequire } from './commonjs';
import { couldNotRun, throughScript } from './failures';
import { isLibrary } from './workspace';
import { COUNTER, NO_CALL, snippetFor, Sources, type Recipe } from './sources';

/** The top level of the target file, just after it has loaded. */
export interface Scope {
  /**
   * Runs the set-up there, and gives the call, which has not begun: pass it to `attempt`.
   * Throws `InputError` if either does not parse, or if the set-up throws.
   */
  prepare(setup: string | null, call: string): Promise<() => unknown>;
}

type Opening = [
  evaluate: (code: string) => unknown,
  imported: () => object,
  importer: (name: string) => Promise<unknown>,
];
type SetUp = () => Promise<() => unknown>;

/**
 * Failures that come from the choice between `import` and `require`, which a bundler never
 * makes. A `TypeError` may come from a cycle of modules, which `require` leaves half connected.
 */
const ONLY_IMPORT_CAN =
  /^(ERR_(REQUIRE_ESM|REQUIRE_ASYNC_MODULE|PACKAGE_PATH_NOT_EXPORTED)|TypeError)$/;
export const ONLY_REQUIRE_CAN = /does not provide an export named|\bNamed export .* not found/;

/** A CommonJS module has more names than Node can find in its text. */
const withAllNames =
  (importer: Opening[2]): Opening[2] =>
  async (name) => {
    const found = (await importer(name)) as { default?: object };
    return { ...found.default, ...found };
  };

/** Loads the user's code as their project does, compiled for one pass. There is one in a thread. */
export class LoadedProject {
  readonly sources: Sources;
  readonly runtime: Runtime;
  private readonly require: NodeJS.Require;
  private readonly snippets = new Map<string, Snippet>();
  private requireHooked = false;
  private importsHooked = false;
  private loads = 0;
  private isPrepared = false;
  /** What the target file handed over as it began to run. */
  private opening: Opening | undefined;
  private reach: 'entry' | 'import' | 'require' = 'entry';

  constructor(
    readonly recipe: Recipe,
    listener: Listener = {},
    isMain?: (file: string) => boolean,
  ) {
    this.sources = new Sources(recipe);
    this.runtime = new Runtime(this.sources, listener, isMain);
    this.require = createRequire(recipe.request.file);
    this.runtime.members.scope = (...given: Opening): void => {
      this.opening ??= given;
    };
  }

  /** Takes over Node's loaders. A test runner with a loader of its own needs none of this. */
  hookLoaders(imports = false): this {
    if (!this.requireHooked) {
      hookRequire(this.sources, (compiled, start) => {
        if (compiled.facts.dynamicImport) this.hookImports();
        this.runtime.require(start);
      });
    }
    this.requireHooked = true;
    if (imports) this.hookImports();
    return this;
  }

  /** Runs the target file and the project's modules, all anew each time. Throws `InputError`. */
  async load(): Promise<Scope> {
    const { compiled, exports } = await this.run(this.recipe.request.file);
    if (this.opening === undefined) {
      throw new InputError(
        'unsupported',
        `Another module hook loaded ${path.basename(this.recipe.request.file)} in its own way, so a call cannot be made in it.`,
        'Leave that hook out of NODE_OPTIONS, or use --test.',
      );
    }
    const [evaluate, imported, importer] = this.opening;
    const supplied = compiled.format === 'module' ? { exports, require: this.require } : {};
    const undeclared = (): object =>
      Object.fromEntries(
        Object.entries(supplied).filter(([name]) => !compiled.declared.includes(name)),
      );
    const given = {
      ...withOwnBuiltins(undeclared),
      ...imported(),
      __ftImport: withAllNames(importer),
    };
    const names = withOwnBuiltins(() => Object.keys(given).join());
    const setUps = new Map<Snippet, SetUp>();
    return {
      prepare: async (setup, call) => {
        const snippet = withOwnBuiltins(() => this.snippet(setup, call));
        if (/[iI]mport\(/.test(snippet.setup + snippet.call)) this.hookImports();
        const ending = await attempt(() => {
          // In parentheses, V8 compiles the call's own function now and not when it is timed.
          const made = `(${snippet.awaits ? 'async ' : ''}function(){return ${snippet.call}})`;
          const code = `(({${names}})=>async()=>{${snippet.setup}\n;return ${made}})`;
          if (!setUps.has(snippet))
            setUps.set(snippet, (evaluate(code) as (values: object) => SetUp)(given));
          return setUps.get(snippet)!();
        });
        if (ending.kind === 'returned') return ending.value as () => unknown;
        throw couldNotRun('The set-up failed', ending.error, this.recipe.request);
      },
    };
  }

  /**
   * Runs statements as a module beside the target file, before that has loaded. `what` names them
   * in an error. Throws `InputError`.
   */
  async runAhead(code: string, what: string): Promise<void> {
    const { request } = this.recipe;
    const { setup } = withOwnBuiltins(() => snippetFor(request, code, NO_CALL, what));
    const ending = await attempt(() => {
      const imports = /[iI]mport\(/.test(setup);
      // It must get the same copy of a module as the target file will.
      const target = imports ? this.sources.compiled(request.file, this.reach) : null;
      const requires = target?.format === 'commonjs' && target.facts.moduleSyntax;
      if (imports || setup.includes('require(')) this.hookLoaders(imports);
      const beside = new Module(path.join(path.dirname(request.file), `[${what}]`));
      Object.assign(beside, { filename: beside.id, paths: this.require.resolve.paths('_') });
      const importer = requires
        ? '(name)=>({default:require(name),...require(name)})'
        : '(name)=>import(name)';
      (beside as Module & { _compile(code: string, file: string): void })._compile(
        `module.exports=[${importer},async(__ftImport)=>{${setup}\n}]`,
        beside.id,
      );
      const [load, run] = beside.exports as [Opening[2], (load: Opening[2]) => Promise<void>];
      return run(withAllNames(load));
    });
    if (ending.kind === 'raised') throw couldNotRun(`The ${what} failed`, ending.error, request);
  }

  /** Runs the project's preparing code, once for each time that its modules are run anew. */
  async prepare(): Promise<void> {
    const { prepare } = this.recipe.request;
    if (this.isPrepared || !prepare) return;
    this.isPrepared = true;
    await this.runAhead(prepare, 'preparing code');
  }

  /** Runs a file and, unless they are `kept`, the project's modules anew. Throws `InputError`. */
  async run(file: string, kept = false): Promise<{ compiled: Compiled; exports: unknown }> {
    let compiled: Compiled | undefined;
    const start = async (): Promise<{ exports: unknown }> => {
      compiled = this.sources.compiled(file, this.reach);
      if (compiled.format !== 'module') return { exports: this.require(file) };
      this.hookImports();
      return { exports: await import(pathToFileURL(file).href) };
    };
    const load = async (anew: boolean): Promise<Ending> => {
      if (this.loads++ > 0 && anew) withOwnBuiltins(() => this.forget());
      await this.prepare();
      return attempt(start);
    };
    let ending = await load(!kept);
    if (ending.kind === 'raised' && this.reach === 'entry' && compiled?.facts.moduleSyntax) {
      const { code, name, message = '' } = Object(ending.error) as NodeJS.ErrnoException;
      if (compiled.format !== 'module' && ONLY_IMPORT_CAN.test(code ?? name)) this.reach = 'import';
      if (compiled.format === 'module' && compiled.facts.compiled && ONLY_REQUIRE_CAN.test(message))
        this.reach = 'require';
      const again = this.reach === 'entry' ? ending : await load(true);
      if (again.kind === 'returned') ending = again;
    }
    if (ending.kind === 'returned')
      return { compiled: compiled!, ...(ending.value as { exports: unknown }) };
    throw couldNotRun(
      `${path.basename(file)} could not be loaded`,
      ending.error,
      this.recipe.request,
      compiled && throughScript(this.recipe.request),
    );
  }

  private snippet(setup: string | null, call: string): Snippet {
    const key = JSON.stringify([setup, call]);
    if (!this.snippets.has(key))
      this.snippets.set(key, snippetFor(this.recipe.request, setup, call));
    return this.snippets.get(key)!;
  }

  private forget(): void {
    this.opening = undefined;
    this.isPrepared = false;
    Atomics.add(this.recipe.counters, COUNTER.generation, 1);
    for (const file of Object.keys(this.require.cache)) {
      const kept = isLibrary(file) || path.dirname(file) === __dirname || file.endsWith('.node');
      if (!kept || file === this.recipe.request.file) delete this.require.cache[file];
    }
  }

  /** The hooks need a thread, which is slow to start, so they wait until something is imported. */
  hookImports(): void {
    if (this.importsHooked) return;
    this.importsHooked = true;
    // Node 26 would warn of this on the program's own output.
    const { noDeprecation } = process as { noDeprecation?: boolean };
    Reflect.set(process, 'noDeprecation', true);
    register(pathToFileURL(bundlePath('hooks', 'mjs')), {
      data: { recipe: this.recipe, probeFile: __filename },
    });
    Reflect.set(process, 'noDeprecation', noDeprecation);
  }
}
