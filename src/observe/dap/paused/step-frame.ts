import type { DebugProtocol } from '@vscode/debugprotocol';
import { CodeMap } from '../../../core/code-map';
import { messageOf } from '../../../core/errors';
import { plural } from '../../../core/format';
import type { Source } from '../../../core/outline';
import { nextHalt, stackOf, within, type DebugLink, type Halt } from '../link';
import { pausingAtUncaught, type ExceptionStops } from './exceptions';
import { layoutOutline, shortName } from './layout';
import { FrameCode, hasCallerThatGoesOn } from './next-step';

/** How long a debugger gets to pause a step that is taking too long, and to show its stack. */
const PATIENCE_SECONDS = 10;
/** A line can take many stops and be one step. */
const STOPS_PER_STEP = 10;

/** The user's own debug session, where it is paused. */
export interface Paused {
  link: DebugLink;
  exceptions?: ExceptionStops;
  threadId: number;
  /** Innermost first. */
  stack: DebugProtocol.StackFrame[];
  /** The innermost frame's file, and VS Code's identifier for its language. */
  file: string;
  text: string;
  language: string;
}

export interface Stepped {
  source: Source;
  steps: number[];
  /** It saw the frame's last step. */
  whole: boolean;
  /** Why it stopped, as a sentence, unless it saw the last step or the steps asked were taken. */
  cause?: string;
}

export interface StepOptions {
  ask: number;
  /** For one step. */
  timeoutSeconds: number;
  /** Cancelling keeps the steps so far. */
  signal?: AbortSignal;
  onProgress?: (status: string) => void;
}

/** Steps the paused frame with `next` as far as its last step, and leaves the session paused. */
export function stepFrame(paused: Paused, options: StepOptions): Promise<Stepped> {
  const { link, exceptions } = paused;
  const work = (): Promise<Stepped> => stepOn(paused, options);
  return exceptions ? pausingAtUncaught(link, exceptions, work) : work();
}

async function stepOn(paused: Paused, options: StepOptions): Promise<Stepped> {
  const { link, threadId, file, text, language } = paused;
  const start = paused.stack[0]!;
  const stops = [start];
  const stopLines = (): number[] => stops.map(({ line }) => line);
  const lineCount = text.split('\n').length;
  const outlined = (): Source => ({
    file,
    text,
    outline: layoutOutline(text, language, start.name, stopLines()),
  });
  let source = outlined();
  let code = new FrameCode(source, language);
  /** The stack at the frame's latest stop. After an `await` it has other callers. */
  let own = paused.stack;
  const ended = (cause?: string, whole = false): Stepped => {
    const final = outlined();
    return { source: final, steps: stepsOf(final, stopLines()), whole, cause };
  };
  const awaits = ({ line }: DebugProtocol.StackFrame): boolean =>
    /\b(co_)?await\b/.test(code.statementAt(line));

  for (let tries = 0; tries < options.ask * STOPS_PER_STEP; tries++) {
    const steps = stepsOf(source, stopLines());
    const ahead = code.nextStep(stops, () => hasCallerThatGoesOn(own, language));
    if (ahead === 'last') return ended(undefined, true);
    if (steps.length >= options.ask) return ended();
    if (options.signal?.aborted) return ended('Stepping was cancelled.');
    if (ahead === 'unsafe') return ended('One more step could have ended the program.');
    options.onProgress?.(`Stepping: ${plural(steps.length, 'step')}`);

    const halt = await next(paused, options);
    if (typeof halt === 'string') return ended(halt);
    if (!halt.stop) return ended('The program ended, or its debugger did.');
    const { reason, threadId: stoppedThread = threadId } = halt.stop;
    const stack = await within(
      PATIENCE_SECONDS,
      stackOf(link, threadId).catch(() => undefined),
    );
    if (stack === undefined) return ended('The debugger did not show its stack.');
    if (stoppedThread !== threadId) return ended('Another thread stopped the debugger.');
    const early = reason === 'step' ? undefined : `The debugger stopped early (${reason}).`;
    const [top] = stack;
    const isNamed = top !== undefined && shortName(top.name) === shortName(start.name);
    const isHere = isNamed && top.source?.path === start.source?.path;
    const waited = awaits(stops.at(-1)!);
    const resumed = isHere && !early && code.has(top.line) && (waited || awaits(top));
    if (!resumed && !(isNamed && stack.length === own.length)) {
      if (early) return ended(early);
      if (waited) return ended('The debugger did not come back after an await.');
      return stack.length > own.length
        ? ended('The debugger stopped in a call.')
        : ended(undefined, true);
    }
    if (isHere && !early && code.isReturning(top)) return ended(undefined, true);
    own = stack;
    // Code from another file, such as a macro's, can run in this frame.
    if (isHere && top.line >= 1 && top.line <= lineCount) {
      stops.push(top);
      if (top.line > (source.outline.functions[0]?.endLine ?? lineCount))
        code = new FrameCode((source = outlined()), language);
    }
    if (early) return ended(early);
  }
  return ended('The debugger kept stopping on the same line.');
}

/** Takes one step. If it does not end, pauses the program and says why. */
async function next({ link, threadId }: Paused, options: StepOptions): Promise<Halt | string> {
  const { timeoutSeconds, signal } = options;
  const halt = nextHalt(link);
  const refused = link.request('next', { threadId }).then(
    () => halt,
    (error: unknown) => `The debugger would not step (${messageOf(error)}).`,
  );
  const found = await within(timeoutSeconds, Promise.race([halt, refused]), signal);
  if (found !== undefined) return found;
  // The step may have ended by itself meanwhile, and then there is nothing to pause.
  link.request('pause', { threadId }).catch(() => undefined);
  const cause = signal?.aborted
    ? 'Stepping was cancelled'
    : `One step took over ${timeoutSeconds} s`;
  const didPause = (await within(PATIENCE_SECONDS, halt)) !== undefined;
  return didPause ? `${cause}.` : `${cause}, and the debugger did not pause.`;
}

/** Stops on a statement's later lines are its own, and several in a row are one step. */
function stepsOf(source: Source, stops: readonly number[]): number[] {
  const code = new CodeMap([source]);
  return stops
    .flatMap((line) => (code.statements(line).length > 0 ? line : (code.continued(line) ?? [])))
    .filter((line, at, all) => line !== all[at - 1]);
}
