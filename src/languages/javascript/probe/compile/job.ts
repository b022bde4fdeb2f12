import type { Outline } from '../../../../core/outline';
import type { SiteKind } from '../../../passes';
import type { LoadBundle } from '../bundles';

/** What the compiler is asked and what it answers. It is a bundle of its own, loaded on a cache miss. */

/**
 * What is added to the project's code. `conditions` and `values` add to `steps`. `marks` reports
 * every statement, and the caller's again when a call ends; `memory` adds to it. `calls` only marks
 * the statements that call something, and `visits` only a job's `visited`.
 */
export type Variant =
  'plain' | 'steps' | 'conditions' | 'values' | 'marks' | 'memory' | 'calls' | 'visits';

export const isMarking = (variant: Variant): boolean => variant === 'marks' || variant === 'memory';

/** `source` keeps types and modules as they are, for a test runner to compile. */
export type Format = 'module' | 'commonjs' | 'source';

/** The part of a tsconfig that changes what a file does. */
export interface TypeScriptOptions {
  useDefineForClassFields: boolean;
  experimentalDecorators?: boolean;
  emitDecoratorMetadata?: boolean;
  verbatimModuleSyntax?: boolean;
  esModuleInterop?: boolean;
  module?: string;
  jsx?: string;
  jsxFactory?: string;
  jsxFragmentFactory?: string;
  jsxImportSource?: string;
}

export interface Watch {
  /** Names that the target function may have, the likeliest first. */
  names: string[];
  /** The user named it, so no other function will do. */
  exact: boolean;
  /** Its first call is what is measured, so its end is reported too. */
  whole: boolean;
}

/** A line whose steps are counted, and the variables to read at some of them. */
export interface VisitedLine {
  line: number;
  names: string[];
}

export interface Job {
  file: string;
  text: string;
  variant: Variant;
  /** Its package says `"type": "module"`, or its extension does. */
  declaredModule: boolean;
  options: TypeScriptOptions;
  /** Calls are evaluated in its scope. */
  isTarget: boolean;
  /** It runs as the main program, and its top level takes steps unless a function is watched. */
  isMain?: boolean;
  watch: Watch | null;
  /** The title of the one test in it that is to run. */
  test: string | null;
  visited?: VisitedLine[];
}

/** What decides a file's format. */
export interface Facts {
  /** It has `import` or `export`. */
  moduleSyntax: boolean;
  topLevelAwait: boolean;
  importMeta: boolean;
  dynamicImport: boolean;
  /** It has types or JSX, so Node could not run it as it stands. */
  compiled: boolean;
}

export interface Site {
  line: number;
  kind: SiteKind;
  /** An index into the outline's functions, or -1 outside them. */
  owner: number;
  /** A condition is about to be tested. */
  tests?: true;
  /** The variables that the step hands over. */
  names?: string[];
}

export interface Compiled {
  /** Sites are numbered from 0 within the file, and written as `siteToken`s. */
  code: string;
  format: Format;
  facts: Facts;
  sites: Site[];
  outline: Outline;
  stepsAtTop?: true;
  /** The modules that its top level names, and how. */
  needs: [specifier: string, by: 'import' | 'require'][];
  /** What the top of the file declares or imports. */
  declared: string[];
  /** The functions that `watch` chose, as indexes into the outline's. */
  watched: number[];
  test: { title: string; source: string } | null;
}

export interface SnippetJob extends Pick<Job, 'file' | 'options'> {
  setup: string;
  /** What an error calls the set-up. */
  what: string;
  call: string;
  /** The file's comments that say how JSX is compiled. */
  pragmas: string;
}

/** A call and its set-up as plain JavaScript. */
export interface Snippet {
  setup: string;
  call: string;
  awaits: boolean;
  /** What the call names, the outermost first. */
  names: string[];
}

export interface Compiler {
  compile(job: Job, formatFor: (facts: Facts) => Format, load: LoadBundle): Compiled;
  compileAliases(text: string, file: string, load: LoadBundle): string;
  compileSnippet(job: SnippetJob, load: LoadBundle): Snippet;
}

export const siteToken = (site: number): string => `__ftSite${site}_`;

export const numberSites = (code: string, first: number): string =>
  code.replace(/__ftSite(\d+)_/g, (_token, site: string) => String(first + Number(site)));

/** The names that added code uses. */
export const ADDED_NAME = /\b__ft(?:[solkwrev]|At|From|(?:Pass|Switch|Declared)\d+)?\b/;

/** Added text stands between these, so that a function can still give its own source. */
export const [ADDED_START, ADDED_END] = ['/*ft<*/', '/*>ft*/'];
export const ADDED = /\/\*ft<\*\/.*?\/\*>ft\*\//gs;
