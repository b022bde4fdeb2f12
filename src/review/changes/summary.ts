import { inputText } from '../report/words';
import { byUrgency, placeText } from './document';
import type { Changes } from './format';
import { changesHeadline, functionText, reviewOf } from './words';

/** A change set as plain text for an agent. What matters most comes first, since the end may be cut. */
export function changesSummary(changes: Changes): string {
  const { verdict, labels, notes, functions } = changes;
  const lines = byUrgency(changes).map((one) => {
    const input = reviewOf(changes, one)?.behaviour.finding?.input;
    const shown = input?.setup ? `\n  The input:\n${inputText(input).replace(/^/gm, '    ')}` : '';
    return `- ${placeText(one)} ${functionText(changes, one)}${shown}`;
  });
  const isUnproven = functions.some(
    ({ verdict: own }) => own !== 'behaviour-changed' && own !== 'not-reviewed',
  );
  return [
    `${changesHeadline(changes)}${changes.speedup === null && verdict === 'no-clear-difference' ? '' : ` (${verdict})`}`,
    `Compared: ${labels.old} → ${labels.new}`,
    ...notes.map(({ text }) => text),
    ...lines,
    ...(isUnproven ? ['Finding no difference is evidence, not proof.'] : []),
  ].join('\n');
}
