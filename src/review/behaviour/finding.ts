import type { Syntax } from '../../languages/language';
import { Difference, type Finding } from '../format';
import type { Versions } from '../versions/types';
import type { Examined } from './examiner';
import { withNamedOperands } from './operands';
import type { Found } from './search';

const MOST_DIFFERENCES = 4;

export function findingWithoutInput(difference: Difference): Finding {
  const origin = difference.kind === 'test' ? 'test' : null;
  return {
    input: null,
    earlier: [],
    foundWith: null,
    origin,
    differences: [difference],
    test: null,
  };
}

export function loadFinding({ pairs, labels }: Versions, problem: string): Finding {
  const { file } = pairs[0]!;
  // The problem names the file in whose place the new text ran.
  const where = file.old === file.new ? `${file.new} (${labels.new})` : file.new;
  return findingWithoutInput({ kind: 'load', where, old: 'loads', new: problem });
}

/** `smallest` is what `found` shrank to. */
export function findingOf(
  found: Found,
  smallest: Examined,
  versions: Versions,
  syntax: Syntax,
): Finding {
  const { language } = versions.projects.old;
  const pair = versions.pairs[0]!;
  // One fault often shows in many places, such as every item of a list.
  const evidence = smallest.evidence
    .filter(({ kind }, at, all) => all.findIndex((other) => other.kind === kind) === at)
    .slice(0, MOST_DIFFERENCES);
  const mentions = evidence
    .map(({ where, kind, old }) => (kind === 'sharing' ? `${where} ${old}` : where))
    .join(' ');
  const input = withNamedOperands(smallest.input, smallest.operands, mentions, (name, value) =>
    language.declare(name, value),
  );
  const earlier = [...(smallest.after ?? [])];

  const texts = [...earlier, input].flatMap(({ setup, call }) => [setup, call]);
  const assigned = new Set(
    texts.flatMap((text) => syntax.inputs.findStatements(text).flatMap(({ names }) => names)),
  );
  const own = new Set(syntax.inputs.findStatements(pair.text.old).flatMap(({ names }) => names));
  let { expectation } = evidence.find((one) => one.expectation.kind !== 'ends') ?? evidence[0]!;
  if (smallest.trials.old.lazy && 'expression' in expectation) {
    const expression = expectation.expression.replace(/^result\b/, syntax.inputs.drained('result'));
    expectation = { ...expectation, expression };
  }
  const expected = [
    'literal' in expectation ? `(${expectation.literal})` : '',
    'expression' in expectation ? expectation.expression : '',
    'exception' in expectation ? expectation.exception : '',
  ];
  const used = [...texts, ...expected].flatMap((text) => syntax.inputs.findNames(text));
  const names = [...new Set(used)]
    .filter((name) => own.has(name) && !assigned.has(name) && name !== 'result')
    .sort();
  // A test that only makes the call would pass for both, unless the new version fails to return.
  const isTestable = expectation.kind !== 'ends' || smallest.trials.new.ending !== 'returned';
  const wanted = { file: pair.file.old, text: pair.text.old, names, earlier, ...input };
  return {
    input,
    earlier,
    foundWith: found.input,
    origin: found.origin,
    differences: evidence.map((one) => Difference.parse(one)),
    test: isTestable ? syntax.inputs.writeTest({ ...wanted, expectation }) : null,
  };
}
