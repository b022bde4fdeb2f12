import * as z from 'zod';
import { MEASUREMENTS } from '../core/vocabulary';
import { isOfNotebook } from '../core/cells';
import { InputError } from '../core/errors';
import { hasEntry, loadingText } from '../core/invocation';
import { isScript } from '../core/script';
import { check } from '../api';
import { startText } from '../check/report/call';
import { measurementText } from './measurement-text';
import {
  defineTool,
  fileInput,
  loadingInputs,
  optionsFor,
  projectFor,
  scriptInputs,
  setupInput,
  timeoutInput,
} from './tool';

export const measureTool = defineTool({
  name: 'measure_call',
  title: 'Measure a call',
  description:
    'Runs one call of a Python, JavaScript or TypeScript function, one test, a whole script, or a notebook cell, and reports what really happened: the result or exception, the lines that ran in order, wall time, peak memory, and the hottest lines and functions. Use it instead of guessing which branch runs, why code is slow, or how much memory it takes. In a notebook, give cell or call. Else give one of call, test and script, or only function to have a call that works found for it. The code may run hundreds of times; if it has side effects, set only to ["trace"], which runs it once. Hot spots are ranked only for a call of 1 ms or more.',
  input: z.object({
    file: fileInput,
    call: z
      .string()
      .optional()
      .describe(
        "An expression in the file's scope, such as find([1, 3], 3). All of it is measured.",
      ),
    setup: setupInput,
    test: z
      .string()
      .optional()
      .describe('A test to run in place of a call, such as tests/test_search.py::test_found.'),
    ...scriptInputs,
    function: z
      .string()
      .optional()
      .describe(
        'Alone: find a call of this function. With test or script: measure only its first call of it.',
      ),
    larger: z
      .boolean()
      .optional()
      .describe("First make the call's inputs large enough to measure time, memory and hot spots."),
    only: z
      .array(z.enum(MEASUREMENTS))
      .min(1)
      .optional()
      .describe('What to measure. The default is everything.'),
    ...loadingInputs,
    timeoutSeconds: timeoutInput,
  }),
  intent({ file, call, setup, test, script, args, cell, stdin, only, larger, ...rest }) {
    const isGiven = hasEntry({ call, test, script, cell });
    const found =
      !isGiven && `Calls that Foretrace makes up for ${rest.function}, and perhaps its tests`;
    const what = test
      ? 'a test'
      : larger
        ? 'a larger form of a call'
        : isScript({ call, cell })
          ? `cell ${cell}`
          : 'a call';
    const first = isOfNotebook(file)
      ? `, after running ${cell ? `its cells up to cell ${cell}` : 'all its cells'}`
      : '';
    return {
      title: script && !cell ? `Measure the script ${file}` : `Measure ${what} in ${file}${first}`,
      code: [loadingText(rest), setup, call, test, found, startText({ file, script, args, stdin })]
        .filter(Boolean)
        .join('\n'),
      once: only?.join() === 'trace' && isGiven && !larger,
    };
  },
  async run({ file, only, larger, timeoutSeconds, prepare, root, envFile, ...call }, host) {
    const given = [call.call?.trim(), call.test?.trim(), isScript(call)].filter(Boolean).length;
    if (given > 1 || (given === 0 && !call.function)) {
      throw new InputError(
        'bad-option',
        `${isOfNotebook(file) ? 'A call or a cell' : 'Exactly one of call, test and script'} is needed, unless function is given alone.`,
        'Give one and call again.',
      );
    }
    const spec = { ...(await projectFor(host, file, { prepare, root, envFile })), ...call };
    return measurementText(
      await check(spec, { only, larger, checkpoints: false, ...optionsFor(host, timeoutSeconds) }),
    );
  },
});
