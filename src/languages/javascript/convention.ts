import type { Language } from '../language';

const RULES = `A step is a statement starting, written as the statement's first line.
- A loop's header is a step each time it is tested, the last, failing test included: \`for (let i = 0; i < 3; i++)\` is four steps, and so is \`for (const x of [1, 2, 3])\`. The first comes before the initialiser or the iterable is evaluated, and each later one before the update runs or the next item is fetched. \`while (true)\` is tested on every pass. \`break\` makes no last test. \`do…while\` records only its \`while\` line.
- \`else if\` and \`case\` are steps when they are tested. A \`case\` reached by falling through is not.
- \`try\`, \`switch\`, \`catch\` when it is entered, declarations of variables, and statements in a callback's block are steps.
- An arrow function that directly initialises a variable, property or field has one step for its expression body, at the body's first line. An inline callback's expression body belongs to its statement and has no step, but a function that it calls takes its steps each time.
- Not steps: function headers, declarations of functions, classes and types, braces, labels, \`else\`, \`finally\`, \`do\`, \`default:\`, field initialisers, and whatever runs while a module is imported.
- Nothing is recorded on coming back to a statement: after a call returns, or on resuming a generator or an \`await\`. Async tasks are recorded in the order in which they run.
- Consecutive steps on one line in one call are one step, but a loop's test always counts: \`if (a) return b;\` is one step.`;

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
  names:
    'A constructor is "Parser.constructor", a function inside another is "parse.inner", and a callback with a block and no name is "parse.<anonymous>".',
  countsBetweenItems: true,
  example: {
    source: SOURCE,
    call: 'score([-1, 4])',
    trace: [2, 3, 4, 5, 3, 4, 7, 12, 3, 10],
    value: '8',
  },
};
