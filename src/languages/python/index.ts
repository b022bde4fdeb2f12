import { existsSync } from 'node:fs';
import path from 'node:path';
import { PEAK_MEANING } from '../../core/peak';
import { shippedFile } from '../../host/locations';
import type { Language } from '../language';
import { decodePython } from './decode';
import { behindShim, findPython } from './runtime';

const RULES = `1. A step is a statement starting. Write it as the statement's first line; for a decorated \`def\` or \`class\`, that is the line of the keyword.
2. A loop header is a step each time it is tested, the last, failing test included: \`for i in range(3)\` is four steps. Each comes before the iterable is evaluated or its next item is fetched. \`while True\` is tested on every pass. \`break\` makes no last test.
3. \`elif\`, \`except\` and \`case\` are steps when they are tested. \`try:\`, \`with\`, \`match\` and \`pass\` are steps, and so is an \`import\`, \`def\` or \`class\` that runs during the call, with the statements of a class's body.
4. These are not steps: the called function's own \`def\` line, \`else:\`, \`finally:\`, docstrings, \`global\`, \`nonlocal\`, bare annotations, and whatever runs while a module is imported. Comprehensions and lambdas belong to their statement and add no steps, but a function that they call takes its steps each time.
5. Nothing is recorded on coming back to a statement: after a call returns, on leaving \`with\`, or on resuming a generator or an \`await\`. Async tasks are recorded in the order in which they run.
6. Statements that follow each other on one line are one step, but every loop test counts.`;

const EXAMPLE = `def total(items):
    n = 0
    for x in items:
        if x < 0:
            continue
        else:
            n += double(x)
    return n
def double(x):
    return 2 * x
`;

export const python: Language = {
  id: 'python',
  name: 'Python',
  extensions: ['.py', '.pyw'],
  editorIds: ['python'],
  runtimeOption: { name: 'python', help: 'the Python interpreter' },
  lineComment: '#',
  declare: (name, value) => `${name} = ${value}`,
  convention: {
    rules: RULES,
    names:
      'A constructor is "Parser.__init__", a function inside another is "parse.inner", and a lambda or comprehension is part of the function that holds it.',
    countsBetweenItems: false,
    example: {
      source: EXAMPLE,
      call: 'total([-1, 4])',
      trace: [2, 3, 4, 5, 3, 4, 7, 10, 3, 8],
      value: '8',
    },
  },
  memory: {
    meaning: PEAK_MEANING,
    floorBytes: 10_000,
    followsBlocks: true,
  },
  seedsHashes: true,
  decode: decodePython,

  looseRoot(file) {
    let dir = path.dirname(file);
    while (existsSync(path.join(dir, '__init__.py')) && dir !== path.dirname(dir)) {
      dir = path.dirname(dir);
    }
    return dir;
  },

  findRuntime: async (where) => behindShim(findPython(where), where.root),

  passes: [
    'trace',
    'time',
    'memory',
    'resident',
    'profile',
    'allocation',
    'conditions',
    'checkpoints',
    'values',
    'behaviour',
    'turns',
    'extract',
    'debuggee',
  ],
  probeCommand: (executable, requestFile, request) => ({
    command: executable,
    args: [shippedFile('dist/probes/python/main.py'), requestFile, request.cacheDir],
    env: {
      PYTHONHASHSEED:
        request.variation > 0 ? `${request.variation}` : process.env.PYTHONHASHSEED || '0',
      PYTHONIOENCODING: 'utf-8:backslashreplace',
      // For the program's own children too: nothing may be written into the project.
      PYTHONDONTWRITEBYTECODE: '1',
    },
  }),

  syntax: async () => (await import('./syntax')).pythonSyntax,
  debugAdapter: async () => (await import('./debugpy')).debugpy,
};
