import type { Syntax } from '../../languages/language';
import type { PassRunner } from '../../observe/pass-runner';
import { Difference, type Finding } from '../format';
import type { Versions } from '../versions/types';
import type { Evidence } from './evidence';
import type { Examined } from './examiner';
import { identify } from './identity';
import { withNamedOperands } from './operands';
import { checkedTest } from './printed-test';
import type { Found } from './search';

const MOST_DIFFERENCES = 4;

export function findingWithoutInput(difference: Difference): Finding {
  const { kind, where: place, old, new: next } = difference;
  // What a failure says may hold an address or a time.
  const how = [old, next.split(':')[0]!];
  const named = kind === 'test' && identify({ scope: 'class', root: '', place, how }, '');
  return {
    input: null,
    earlier: [],
    foundWith: null,
    origin: kind === 'test' ? 'test' : null,
    differences: [{ ...difference, ...named }],
    test: null,
  };
}

export function loadFinding({ pairs, labels }: Versions, problem: string): Finding {
  const { file } = pairs[0]!;
  // The problem names the file in whose place the new text ran.
  const where = file.old === file.new ? `${file.new} (${labels.new})` : file.new;
  return findingWithoutInput({ kind: 'load', where, old: 'loads', new: problem });
}

/** One fault often shows in many places, such as every item of a list. Each field of a class is its own. */
const faultOf = ({ kind, change, id }: Evidence): string => (change.scope === 'class' ? id! : kind);

/** `smallest` is what `found` shrank to. */
export async function findingOf(
  found: Found,
  smallest: Examined,
  versions: Versions,
  syntax: Syntax,
  passes: PassRunner,
): Promise<Finding> {
  const { language } = versions.projects.old;
  const evidence: Evidence[] = [];
  for (const one of smallest.evidence)
    if (evidence.length < MOST_DIFFERENCES && !evidence.map(faultOf).includes(faultOf(one)))
      evidence.push(one);
  const mentions = evidence
    .map(({ where, kind, old }) => (kind === 'sharing' ? `${where} ${old}` : where))
    .join(' ');
  const input = withNamedOperands(smallest.input, smallest.operands, mentions, (name, value) =>
    language.declare(name, value),
  );
  const expectations = evidence.flatMap((one) => one.expectations);
  const context = { versions, syntax: syntax.inputs, passes };
  return {
    input,
    earlier: [...(smallest.after ?? [])],
    foundWith: found.input,
    origin: found.origin,
    differences: evidence.map((one) => Difference.parse(one)),
    test: versions.isReplay ? null : await checkedTest(smallest, input, expectations, context),
  };
}
