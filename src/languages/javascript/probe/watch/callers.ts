import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ProbeRequest } from '../../../protocol';
import { isInWorkspace, isLibrary } from '../load/workspace';

/** Who is behind what happens now. */
export interface Callers {
  /** The frames of libraries and of Node, from the innermost up to the program's own. */
  libraries: { file: string; name: string }[];
  /** Whether the program's own code is on this stack, and its innermost file and line. */
  byProgram: boolean;
  at: { file: string; line: number } | null;
  /** A test runner or its compiler is among `libraries`. */
  byTool: boolean;
  /** A library is being loaded. */
  loading: boolean;
}

const MOST_FRAMES = 60;
/** Enough to see past the watcher's own. */
const FEW_FRAMES = 12;
const TOOLS =
  /[\\/]node_modules[\\/](vite(st|-node)?|@vitest[\\/](?!spy)[^\\/]+|tinypool|esbuild|rollup|rolldown|tsx|mocha|ts-jest|babel-jest|jest(?!-mock)(-[\w-]+)?|@jest|@sinonjs[\\/]fake-timers)[\\/]|^node:internal\/test_runner/;

// Taken now, because a program may replace it.
const { Error } = globalThis;

/** The stack as `format` gives it, which must be read before the settings are put back. */
function stack(
  frames: number,
  format?: (error: Error, sites: NodeJS.CallSite[]) => unknown,
): unknown {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is only put back
  const { prepareStackTrace, stackTraceLimit } = Error;
  const here: { stack?: unknown } = {};
  try {
    Error.stackTraceLimit = frames;
    if (format) Error.prepareStackTrace = format;
    Error.captureStackTrace(here);
    return here.stack;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
    if (format) Error.prepareStackTrace = prepareStackTrace;
  }
}

const sites = (frames: number): NodeJS.CallSite[] =>
  stack(frames, (_error, found) => found) as NodeJS.CallSite[];

const asPath = (name: string): string => (name.startsWith('file:') ? fileURLToPath(name) : name);

function isProjects({ root, file: target }: ProbeRequest, file: string): boolean {
  return file === target || (path.isAbsolute(file) && isInWorkspace(root, file));
}

/** The innermost caller's file, if it is a library's. This is much quicker than `findCallers`. */
export function drawingLibrary(): string | null {
  const caller = sites(FEW_FRAMES).find((site) => site.getFileName() !== __filename);
  const file = caller?.getFileName() ?? '';
  return isLibrary(file) ? file : null;
}

export function findCallers(request: ProbeRequest): Callers {
  const libraries: Callers['libraries'] = [];
  let [byProgram, at] = [false, null as Callers['at']];
  for (const site of sites(MOST_FRAMES)) {
    const file = asPath(site.getFileName() ?? '');
    if (file === '') {
      // The call and the set-up are evaluated in the target file.
      byProgram = site.isEval() && !!site.getEvalOrigin()?.includes(path.basename(request.file));
    } else if (path.dirname(file) === __dirname) continue;
    else if (isProjects(request, file)) {
      [byProgram, at] = [true, { file: path.normalize(file), line: site.getLineNumber() ?? 0 }];
    } else libraries.push({ file, name: site.getFunctionName() ?? '' });
    if (byProgram) break;
  }
  return {
    libraries,
    byProgram,
    at,
    byTool: libraries.some(({ file }) => TOOLS.test(file)),
    loading: libraries.some(({ file }) => file.startsWith('node:internal/modules')),
  };
}

/** A runner's compiler moves lines, and the runner maps them back in the text of a stack. */
export function writtenLine({ file, line }: NonNullable<Callers['at']>): number {
  const named = `${path.basename(file)}:`;
  const frame = String(stack(MOST_FRAMES))
    .split('\n')
    .find((text) => text.replaceAll('\\', '/').includes(`/${named}`) && !isLibrary(text));
  return Number(frame?.match(/:(\d+):\d+\)?$/)?.[1] ?? line);
}
