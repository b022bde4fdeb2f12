import type { DebugProtocol } from '@vscode/debugprotocol';
import { CodeMap, isLoop } from '../../../core/code-map';
import { messageOf } from '../../../core/errors';
import { plural } from '../../../core/format';
import type { Source } from '../../../core/outline';
import { nextHalt, stackOf, within, type DebugLink, type Halt } from '../link';
import { layoutOutline } from './layout';

/** How long a debugger gets to pause a step that is taking too long, and to show its stack. */
const PATIENCE_SECONDS = 10;
/** A line can take many stops and be one step. */
const STOPS_PER_STEP = 10;
const ENDS_PROGRAM = /^(_?exit|Exit|abort|quit|Fatal\w*)$/;

/** The user's own debug session, where it is paused. */
export interface Paused {
  link: DebugLink;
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
  /** Why it stopped, as a sentence, unless the frame returned or the steps asked were taken. */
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

/** Steps the paused frame with `next` until it returns, and leaves the session paused. */
export async function stepFrame(paused: Paused, options: StepOptions): Promise<Stepped> {
  const { link, threadId, file, text, language } = paused;
  const [start, depth] = [paused.stack[0]!, paused.stack.length];
  const stops = [start.line];
  const lineCount = text.split('\n').length;
  const outlined = (): Source => ({
    file,
    text,
    outline: layoutOutline(text, language, start.name, stops),
  });
  let source = outlined();
  const stepped = (whole: boolean, cause?: string): Stepped => {
    const final = outlined();
    return { source: final, steps: stepsOf(final, stops), whole, cause };
  };

  for (let tries = 0; tries < options.ask * STOPS_PER_STEP; tries++) {
    const steps = stepsOf(source, stops);
    if (steps.length >= options.ask) return stepped(false);
    if (options.signal?.aborted) return stepped(false, 'Stepping was cancelled.');
    const last = lastChance(source, stops.at(-1)!, depth === 1);
    if (last) return stepped(last === 'certain', 'One more step could have ended the program.');
    options.onProgress?.(`Stepping: ${plural(steps.length, 'step')}`);

    const halt = await next(paused, options);
    if (typeof halt === 'string') return stepped(false, halt);
    if (!halt.stop) return stepped(false, 'The program ended, or its debugger did.');
    const { reason, threadId: stoppedThread = threadId } = halt.stop;
    const stack = await within(
      PATIENCE_SECONDS,
      stackOf(link, threadId).catch(() => undefined),
    );
    if (stack === undefined) return stepped(false, 'The debugger did not show its stack.');
    const early = reason === 'step' ? undefined : `The debugger stopped early (${reason}).`;
    if (stoppedThread !== threadId) return stepped(false, 'Another thread stopped the debugger.');
    if (stack.length > depth) return stepped(false, early ?? 'The debugger stopped in a call.');
    const [top] = stack;
    if (stack.length < depth || top?.name !== start.name) return stepped(true);
    // Code from another file, such as a macro's, can run in this frame.
    if (top.source?.path === start.source?.path && top.line >= 1 && top.line <= lineCount) {
      stops.push(top.line);
      if (top.line > (source.outline.functions[0]?.endLine ?? lineCount)) source = outlined();
    }
    if (early) return stepped(false, early);
  }
  return stepped(false, 'The debugger kept stopping on the same line.');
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

/** Whether a step from this line could end the session, and if so, whether it is surely the last. */
function lastChance(source: Source, line: number, outermost: boolean): 'certain' | 'maybe' | null {
  const code = new CodeMap([source]);
  const [statement] = code.statements(code.continued(line) ?? line);
  if (statement?.calls.some((name) => ENDS_PROGRAM.test(name))) return 'maybe';
  if (!outermost) return null;
  const { statements, functions } = source.outline;
  const end = functions[0]?.endLine;
  if (statement?.kind === 'return' || (line === end && !statement)) return 'certain';
  // With no closing brace to stop on, any line of the last statement may be the last to run.
  const hasCloser = end !== undefined && code.isNotCode(end);
  const final = statements.findLast(({ parent }) => parent === null);
  if (hasCloser || final === undefined || line < final.line) return null;
  const goesRound = code.ancestors(line).some(isLoop) && statement?.kind !== 'break';
  return goesRound ? null : 'maybe';
}
