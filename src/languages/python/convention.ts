import type { Language, Sentence } from '../language';

/** A line that begins with one of these words. */
const starting = (words: string): RegExp => new RegExp(`^\\s*(async )?(${words})\\b`, 'm');
const DEFINES_IN_A_FUNCTION =
  /^( *)(?:async )?def .*\n(?:\1[ )].*\n|\n)*?\1 +(?:async )?(?:def|class) /m;

const RULES: Sentence[] = [
  "A step is a statement starting, written as its first line. A called function's own `def` line, `else:`, docstrings and coming back from a call are not steps.",
  [
    /^\s*(async )?(for|while)\b.*[:(\\[]/m,
    "A loop's header is a step at each test, so four for three passes, and three if `break` ends the third. The step comes before the iterable is evaluated or its next item is fetched.",
  ],
  [/\bwhile (True|1)\b/, '`while True` is tested on every pass.'],
  [starting('elif|except|case'), '`elif`, `except` and `case` are steps when they are tested.'],
  [starting('try|pass|match'), '`try:`, `pass` and `match` are steps.'],
  [starting('with'), '`with` is a step on entering, and not on leaving.'],
  [
    /^\s*(finally|global|nonlocal)\b|^ +\w+: [^=\n]*[^,=\n]$/m,
    '`finally:`, `global`, `nonlocal` and bare annotations are not steps.',
  ],
  [
    DEFINES_IN_A_FUNCTION,
    "A `def` or `class` that runs during the call is a step, and so is each statement of a class's body. With decorators, the step is the line of the keyword.",
  ],
  [
    /^ +(import \w|from \S+ import )|import_module|__import__/m,
    'An `import` that runs during the call is a step, but what runs while the module loads is not.',
  ],
  [
    /\blambda\b|\S.* for |^\s*for .*[^:]$/m,
    'Comprehensions and lambdas add no steps, but a function that they call takes its steps each time.',
  ],
  [/\byield\b/, 'A generator takes steps only as its items are fetched, and none for resuming.'],
  [
    /\b(async|await)\b/,
    'Resuming after an `await` is no step. Async tasks are recorded in the order in which they run.',
  ],
  [
    /; *\w|^\s*(if|elif|else|for|while|try|except|with|case)\b[^#\n]*: +[^\s#]/m,
    'Statements that follow each other on one line are one step, but every loop test counts.',
  ],
];

const SOURCE = `def total(items):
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

export const convention: Language['convention'] = {
  rules: RULES,
  script: {
    rules: [
      "Each statement at the top level is a step too, `import`, `def` and `class` included, and so is each statement of a class's body. What runs while another module loads is not.",
      [/^\s*@/m, 'With decorators, the step is the line of the keyword.'],
      [/\batexit\b/, 'Exit handlers run last, and take steps.'],
      [/\b__del__\b/, 'A `__del__` that runs only once the script has ended takes no steps.'],
    ],
    exit: 'SystemExit',
  },
  names: [
    [starting('class'), 'A method is "Parser.parse", and a constructor "Parser.__init__".'],
    [DEFINES_IN_A_FUNCTION, 'A function inside another is "parse.inner".'],
    [/\blambda\b|\S.* for /, 'A lambda or comprehension is part of the function that holds it.'],
  ],
  reuse: "A tuple, float or other object that CPython's free lists supply is no allocation.",
  countsBetweenItems: false,
  example: {
    source: SOURCE,
    call: 'total([-1, 4])',
    trace: [2, 3, 4, 5, 3, 4, 7, 10, 3, 8],
    value: '8',
  },
};
