import type { Language, Sentence } from '../language';

const CALLBACK = /[(,=:]\s*(async )?function\b|=>/;

const RULES: Sentence[] = [
  "A step is a statement starting, written as the statement's first line. A declaration of variables is one step. Function headers, declarations of functions, classes and types, braces and `else` are not steps. Nothing is recorded on coming back to a statement after a call.",
  "Consecutive steps on one line in one call are one step, but a loop's test always counts: `if (a) return b;` is one step.",
  [
    /\b(for|while)( await)?\s*\(/,
    "A loop's header is a step each time it is tested, the last, failing test included: `for (let i = 0; i < 3; i++)` is four steps, and so is `for (const x of [1, 2, 3])`. The first comes before the initialiser or the iterable is evaluated, and each later one before the update runs or the next item is fetched. `break` makes no last test.",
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
    "An arrow function that directly initialises a variable, property or field has one step for its expression body, at the body's first line. An inline callback's expression body belongs to its statement and has no step, but a function that it calls takes its steps each time.",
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
  names: [
    [/\bclass\b/, 'A method is "Parser.parse", and a constructor "Parser.constructor".'],
    [CALLBACK, 'A callback in parse that has a block and no name is "parse.<anonymous>".'],
  ],
  countsBetweenItems: true,
  example: {
    source: SOURCE,
    call: 'score([-1, 4])',
    trace: [2, 3, 4, 5, 3, 4, 7, 12, 3, 10],
    value: '8',
  },
};
