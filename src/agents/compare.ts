import * as z from 'zod';
import { InputError } from '../core/errors';
import { loadingText } from '../core/invocation';
import { projectOptionsIn } from '../languages/target';
import { reviewSummary } from '../review/report/summary';
import { review } from '../api';
import { startText } from '../check/report/call';
import {
  acceptInput,
  defineTool,
  fileInput,
  loadingInputs,
  optionsFor,
  projectFor,
  scriptInputs,
  setupInput,
  timeoutInput,
} from './tool';

const names = (description: string) => z.array(z.string()).max(20).optional().describe(description);

export const compareTool = defineTool({
  name: 'compare_versions',
  title: 'Compare two versions',
  description:
    "Checks an optimization or refactoring of Python, JavaScript or TypeScript by running both versions: first whether behaviour changed (results, exceptions, mutation and output, on the given calls, on variations of them, and on the project's tests), then which is faster and by how much, and peak memory. It gives a verdict, and for changed behaviour the smallest input that shows it. Use it before claiming that a change is faster or safe. By default, file is compared with itself at git HEAD; give at most one of ref, newFile and newText. With script, both run whole, and their output, ending and written files are compared. No file is changed. The code runs many times, so do not use it on code with side effects.",
  input: z.object({
    file: fileInput,
    ref: z
      .string()
      .optional()
      .describe('A git commit or branch that holds the original; file is then the new version.'),
    newFile: z.string().optional().describe('The new version; file is then the original.'),
    newText: z
      .string()
      .optional()
      .describe('The whole new text of file, to try a change before making it.'),
    calls: names(
      "Expressions in the file's scope to compare and time. Include one of a realistic size. The default is the changed functions' documented examples.",
    ),
    setup: setupInput,
    tests: names('Tests to compare and time, such as tests/test_search.py::test_found.'),
    ...scriptInputs,
    ignoreFields: names('Fields or keys that may differ, such as a timestamp or a cache.'),
    accept: acceptInput,
    ...loadingInputs,
    timeoutSeconds: timeoutInput,
  }),
  intent: ({ file, ref = 'HEAD', newFile, newText, setup, calls = [], tests = [], ...rest }) => ({
    title: `Compare ${file} with ${newFile ?? (newText === undefined ? ref : 'a new text')}, ${rest.script ? 'as scripts' : "also on varied inputs and the project's tests"}`,
    code: [newText, loadingText(rest), setup, ...calls, ...tests, startText({ file, ...rest })]
      .filter(Boolean)
      .join('\n'),
    once: false,
  }),
  async run({ file, ref, newFile, newText, calls, setup, timeoutSeconds, ...rest }, host) {
    const given = [ref, newFile, newText].filter((version) => version !== undefined).length;
    if (given > 1) {
      throw new InputError(
        'bad-option',
        'Only one of ref, newFile and newText can be given.',
        'Call again with one.',
      );
    }
    const project = await projectFor(host, file, rest);
    const spec = {
      ...rest,
      ...{ file: project.file, overrides: project.overrides, ...projectOptionsIn(project) },
      ref: given === 0 ? 'HEAD' : ref,
      newFile: newFile === undefined ? undefined : (await host.locate(newFile)).file,
      newText,
      calls: calls?.map((call) => ({ call, setup })),
    };
    return reviewSummary(await review(spec, optionsFor(host, timeoutSeconds)));
  },
});
