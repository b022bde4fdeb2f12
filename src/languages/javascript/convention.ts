import type { Language, Sentence } from '../language';

const CALLBACK = /[(,=:]\s*(async )?function\b|=>/;

const RULES: Sentence[] = [
  'A step is a statement starting, written as its first line. A declaration of variables is one step. Function headers, declarations of functions, classes and types, braces, `else` and coming back from a call are not steps.',
  "Consecutive steps on one line in one call are one, as in `if (a) return b;`, but a loop's test always counts.",
  [
    /\b(for|while)( await)?\s*\(/,
    "A loop's header is a step at each test, so four for three passes, and three if `break` ends the third. The step comes before any of the header runs or the next item is fetched.",
  ],
  [
    /while\s*\((true|1)\)|for\s*\([^;\n]*;\s*;/,
    '`while (true)` and `for (;;)` are tested on every pass.',
  ],
  [/\bdo\b\s*[{\n]/, '`do…while` records only its `while` line.'],
  [/^\s*(?!default)\w+:\s*(for|while|do|\{?$)/m, 'A label is not a step.'],
  [/\belse\s+if\b/, '`else if` is a step when it is tested.'],
  [
    /\bswitch\s*\(/,
    '`switch` is a step, and so is a `case` when it is tested. `default:` is not, nor is a `case` reached by falling through.',
  ],
  [/\btry\s*\{/, '`try` is a step, and so is `catch` when it is entered. `finally` is not.'],
  [CALLBACK, "The statements in a callback's block are steps."],
  [
    /=>\s*[^\s{]/,
    "An arrow's expression body is a step, at its own first line, only if the arrow directly initialises a variable, property or field. Either way, a function that it calls takes its steps each time.",
  ],
  [/\bclass\b/, "A field's initialiser is not a step."],
  [/\bimport\(|^[ \t]+.*\brequire\(/m, 'What runs while a module loads takes no steps.'],
  [/\byield\b/, 'A generator takes steps only as its items are fetched, and none for resuming.'],
  [
    /\b(async|await|Promise|then|setTimeout|setImmediate)\b/,
    'Resuming after an `await` is no step. Async tasks are recorded in the order in which they run.',
  ],
];

const SOURCE = `function score(marks) {
  let n = 0;
  for (const mark of marks) {
    if (mark < 0) {
      continue;
    } else {
      n += double(mark);
    }
  }
  return n;
}
const double = (x) => 2 * x;
`;

export const convention: Language['convention'] = {
  rules: RULES,
  script: {
    rules: [
      'Each statement at the top level is a step too, but not `import` or `export default`. What runs while another module loads takes no steps.',
      [/['"]use strict['"]/, "Nor is `'use strict'` a step."],
      [
        /\b(then|set(Timeout|Interval|Immediate)|on|once|async)\b/,
        'The script ends once no timer, callback or promise is left to run.',
      ],
    ],
    exit: 'process.exit',
  },
  names: [
    [
      /\bclass\b|\bprototype\b|\bthis\.\w+ = function\b/,
      'A method is "Parser.parse", and a constructor "Parser.constructor".',
    ],
    [CALLBACK, 'An unnamed callback with a block in parse is "parse.<anonymous>".'],
  ],
  countsBetweenItems: true,
  example: {
    source: SOURCE,
    call: 'score([-1, 4])',
    trace: [2, 3, 4, 5, 3, 4, 7, 12, 3, 10],
    value: '8',
  },
};
