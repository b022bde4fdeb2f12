import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { relativeTo } from '../../../host/files';
import { shielded } from './builtins';
import { isMarking, type Compiled, type Format } from './compile/job';
import { hideAddedCode } from './function-text';
import type { Reach, Sources } from './load/sources';
import { withoutVirtual } from './load/workspace';

/** A file whose code is running, with its sites numbered from `first`. */
export interface Unit extends Compiled {
  /** Relative to the root, with forward slashes. */
  name: string;
  file: string;
  text: string;
  first: number;
}

/** How a pass listens to the instrumented code. */
export interface Listener {
  /** Called for each site that is reached. It is the hot path. */
  step?: (site: number, more?: never) => unknown;
  /** Further members of `__ft`, for the code that its variant adds. */
  members?: object;
  /** What `__ftAt` is, for the variants that mark the running statement. */
  marks?: Int32Array;
  loaded?(unit: Unit): void;
  /** The program read the text of a function, one of whose sites this is. */
  gaveText?: (text: string, site: number) => void;
  /** A module's top-level code began or ended. What it calls is not part of the call. */
  importing?(active: boolean): void;
}

const REACHES: Record<Format, Reach> = { module: 'import', commonjs: 'require', source: 'runner' };
const { queueMicrotask } = globalThis;

/** Lets a generator's frame count as running while the one that it delegates to runs. */
function delegating(
  iterable: Iterable<unknown>,
  /** Gives the site for leaving the frame again. */
  resume: () => number,
  leave: (site: number) => void,
): Iterable<unknown> {
  const inner = iterable[Symbol.iterator]();
  const forward = (method: unknown): unknown =>
    typeof method !== 'function'
      ? method
      : (value: unknown): unknown => {
          const left = resume();
          try {
            return Reflect.apply(method, inner, [value]);
          } finally {
            leave(left);
          }
        };
  const outer = {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its object
    next: forward(inner.next),
    get return() {
      return forward(Reflect.get(inner, 'return'));
    },
    get throw() {
      return forward(Reflect.get(inner, 'throw'));
    },
  };
  return { [Symbol.iterator]: () => outer as Iterator<unknown> };
}

/** The globals that compiled code calls: `__fts` for a site, and `__ft` for the rest. */
export class Runtime {
  /** Passes and runners add to it. */
  readonly members: Record<string, unknown>;
  private readonly globals: PropertyDescriptorMap;
  private importDepth = 0;

  /** `isMain` picks out a worker thread's own file, whose top-level code is the thread's work. */
  constructor(
    sources: Sources,
    private readonly listener: Listener,
    isMain?: (file: string) => boolean,
  ) {
    const step = listener.step ?? ((): void => {});
    const { root } = sources.recipe.request;
    const marking = isMarking(sources.recipe.variant);
    const ours = {
      register: shielded((file: string, format: Format, first: number): void => {
        const name = relativeTo(root, withoutVirtual(file));
        const compiled = sources.compiled(file, REACHES[format]);
        listener.loaded?.({ ...compiled, name, file, text: sources.text(file), first });
      }),
      importing: <T>(value: T, file: string): T => {
        if (!isMain?.(file)) this.setImportDepth(this.importDepth + 1);
        // An import that throws never reaches its end.
        queueMicrotask(() => this.setImportDepth(0));
        return value;
      },
      imported: <T>(value: T): T => {
        this.setImportDepth(Math.max(0, this.importDepth - 1));
        return value;
      },
      pass<T>(value: T, site: number): T {
        step(site);
        return value;
      },
      first: <T>(value: T): T => value,
      delegate(iterable: Iterable<unknown>, resumed: number, left: number): Iterable<unknown> {
        const resume = (): number => {
          const site = marking ? listener.marks![0]! : left;
          step(resumed);
          return site;
        };
        const outer = delegating(iterable, resume, step);
        step(left);
        return outer;
      },
      named: (fn: object, value: string): object => Object.defineProperty(fn, 'name', { value }),
      requireFrom: createRequire,
      meta: (file: string): object => ({
        url: pathToFileURL(file).href,
        filename: file,
        dirname: path.dirname(file),
        resolve: (name: string): string => pathToFileURL(createRequire(file).resolve(name)).href,
      }),
      scope: (): void => {},
      mainBegins: (): void => {},
      topEnds: (): void => {},
      watching: false,
    };
    this.members = Object.assign(listener.members ?? {}, ours);
    this.globals = {
      __ft: { value: this.members },
      __fts: { value: step },
      __ftAt: { value: listener.marks },
    };
    Object.defineProperties(globalThis, this.globals);
    hideAddedCode(Function, listener.gaveText);
  }

  /** Gives the globals to a sandbox, such as Jest's. */
  shareWith(global: typeof globalThis): void {
    Object.defineProperties(global, this.globals);
    hideAddedCode(global.Function, this.listener.gaveText);
  }

  /** Runs a required module, which may throw or return before its end. */
  require(start: () => void): void {
    const depth = this.importDepth;
    try {
      start();
    } finally {
      this.setImportDepth(depth);
    }
  }

  private setImportDepth(depth: number): void {
    const changes = depth > 0 !== this.importDepth > 0;
    this.importDepth = depth;
    if (changes) this.listener.importing?.(depth > 0);
  }
}
