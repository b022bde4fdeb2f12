import pLimit from 'p-limit';
import * as z from 'zod';
import { InputError } from '../core/errors';
import { loadingIn, type Loading } from '../core/invocation';
import type { PassLimits } from '../core/limits';
import type { TargetSpec } from '../languages/target';

/** What a tool needs from whoever offers it: the MCP server, or the editor. */
export interface ToolHost {
  signal: AbortSignal;
  onProgress: (status: string) => void;
  /** The file that an agent named, with the interpreters and unsaved text that go with it. */
  locate: (file: string) => Promise<TargetSpec>;
  limits: PassLimits;
}

/** The code that a call of a tool would run, for the user to agree to. */
export interface Intent {
  /** Such as "Measure a call in search.py". */
  title: string;
  code: string;
  once: boolean;
}

export interface AgentTool {
  name: string;
  title: string;
  /** For the agent: when to use it, and what comes back. */
  description: string;
  input: z.ZodObject;
  /** Both check their input, and throw `InputError`. */
  intent(input: unknown): Intent;
  run(input: unknown, host: ToolHost): Promise<string>;
}

/** Well within any model's context: about 1,500 tokens. */
export const RESULT_CHARS = 6_000;

export const fileInput = z
  .string()
  .min(1)
  .describe(
    'A Python, JavaScript or TypeScript file, or a Jupyter notebook. An absolute path is safest.',
  );
export const setupInput = z
  .string()
  .optional()
  .describe("Code to run first in the file's scope, unmeasured. Build large inputs here.");
export const scriptInputs = {
  script: z
    .boolean()
    .optional()
    .describe('Run the whole file as the main program, in place of a call.'),
  args: z.array(z.string()).optional().describe("With script: its command line's arguments."),
  cell: z
    .int()
    .min(1)
    .optional()
    .describe(
      'In a notebook: the code cell to run, counted from 1, after the earlier ones. With a call, the last cell to run before it.',
    ),
  stdin: z.string().optional().describe('Text for the program to read as its standard input.'),
};
export const loadingInputs = {
  prepare: z
    .string()
    .optional()
    .describe('Code to run before the file is imported, such as imports that the file assumes.'),
  root: z.string().optional().describe("The project's root, if the one that is found is wrong."),
  envFile: z
    .string()
    .optional()
    .describe("A file of environment variables. For Python, the default is the root's .env."),
};

/** The file and its project, with what the agent said laid over the user's own choices. */
export async function projectFor(host: ToolHost, file: string, said: Loading): Promise<TargetSpec> {
  const spec = { ...(await host.locate(file)), ...loadingIn(said) };
  if (said.root) spec.root = (await host.locate(said.root)).file;
  if (said.envFile) spec.envFile = (await host.locate(said.envFile)).file;
  return spec;
}

export const acceptInput = z
  .array(z.string())
  .max(20)
  .optional()
  .describe(
    'Differences that the user says are meant, by the identities in an earlier review. The review then goes on past them.',
  );

export const timeoutInput = z
  .number()
  .positive()
  .max(600)
  .optional()
  .describe('The longest that one run of the call may take. The default is 30.');

export function defineTool<Schema extends z.ZodObject>(
  tool: Pick<AgentTool, 'name' | 'title' | 'description'> & {
    input: Schema;
    intent(input: z.infer<Schema>): Intent;
    run(input: z.infer<Schema>, host: ToolHost): Promise<string>;
  },
): AgentTool {
  const parse = (input: unknown): z.infer<Schema> => {
    const parsed = tool.input.safeParse(input);
    if (parsed.success) return parsed.data;
    const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
    throw new InputError(
      'bad-option',
      `The input is not valid (${faults.join('; ')}).`,
      'Mend it and call again.',
    );
  };
  return {
    ...tool,
    intent: (input) => tool.intent(parse(input)),
    async run(input, host) {
      const parsed = parse(input);
      return oneAtATime(async () => {
        host.signal.throwIfAborted();
        return bounded(await tool.run(parsed, host));
      });
    },
  };
}

export function bounded(text: string): string {
  const mark = '\n… (cut)';
  return text.length <= RESULT_CHARS ? text : text.slice(0, RESULT_CHARS - mark.length) + mark;
}

/** Agents call tools in parallel, and two calls at once would spoil each other's timings. */
const oneAtATime = pLimit(1);

/** The options of `check` or `review` for one call of a tool. */
export const optionsFor = (
  { signal, onProgress, limits }: ToolHost,
  timeoutSeconds = limits.timeoutSeconds,
): PassLimits & Pick<ToolHost, 'signal' | 'onProgress'> => ({
  ...limits,
  timeoutSeconds,
  signal,
  onProgress,
});
