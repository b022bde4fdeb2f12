import * as z from 'zod';
import { reviewChanges } from '../api';
import { loadingText } from '../core/invocation';
import { projectOptionsIn } from '../languages/target';
import { changesSummary } from '../review/changes/summary';
import {
  acceptInput,
  defineTool,
  loadingInputs,
  optionsFor,
  projectFor,
  timeoutInput,
} from './tool';

export const reviewChangesTool = defineTool({
  name: 'review_changes',
  title: 'Review all changes',
  description:
    "Reviews every changed function of a git branch or working copy, in Python, JavaScript and TypeScript, by running the original and the new version. It needs no calls: it finds them in the project's benchmarks, tests and examples, or makes them up. Each function gets a verdict: behaviour changed (with the smallest input that shows it), faster, slower, no clear difference, or not reviewed (with what would help). Use it after an optimization or refactoring, before calling it safe or faster. It takes up to a minute for each function, so narrow it with paths. No file is changed. The code runs many times, so do not use it on code with side effects.",
  input: z.object({
    folder: z
      .string()
      .min(1)
      .optional()
      .describe('Any folder in the repository. An absolute path is safest.'),
    base: z
      .string()
      .optional()
      .describe(
        'The branch or commit that the change is against. HEAD reviews what is not yet committed. The default is the main branch.',
      ),
    head: z
      .string()
      .optional()
      .describe('The commit that holds the new version. The default is the working copy.'),
    paths: z
      .array(z.string())
      .max(50)
      .optional()
      .describe('Review only the changes in these files and folders.'),
    behaviourOnly: z
      .boolean()
      .optional()
      .describe('Measure no time or memory, which is much quicker.'),
    accept: acceptInput,
    ...loadingInputs,
    timeoutSeconds: timeoutInput,
  }),
  intent: ({
    folder,
    base = 'the main branch',
    head = 'the working copy',
    paths = [],
    ...rest
  }) => ({
    title: `Review every function that changed from ${base} to ${head}, on found and varied inputs and the project's tests`,
    code: [loadingText(rest), ...(paths.length > 0 ? paths : [folder ?? 'The whole repository'])]
      .filter(Boolean)
      .join('\n'),
    once: false,
  }),
  async run({ folder, base, head, paths = [], behaviourOnly, timeoutSeconds, ...rest }, host) {
    const project = await projectFor(host, folder ?? paths[0] ?? '.', rest);
    const places = await Promise.all(paths.map((one) => host.locate(one)));
    const spec = {
      ...{
        base,
        head,
        accept: rest.accept,
        overrides: project.overrides,
        ...projectOptionsIn(project),
      },
      repository: folder === undefined && paths.length > 0 ? undefined : project.file,
      paths: places.map(({ file }) => file),
    };
    const options = { ...optionsFor(host, timeoutSeconds), only: behaviourOnly ? [] : undefined };
    return changesSummary(await reviewChanges(spec, options));
  },
});
