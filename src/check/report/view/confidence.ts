/** What an answer got wrong about itself. */
import { wrongAndSure } from '../../../core/confidence';
import type { Prediction } from '../../../core/prediction';
import { formatShare, listed } from '../../../document/words';

export const sureText = (confidence: number): string => `${formatShare(confidence)} sure`;

export interface Caution {
  tone: 'bad' | 'warn';
  label: string;
  text: string;
}

export function cautionsOf(prediction?: Prediction | null): Caution[] {
  if (!prediction) return [];
  const stakes = wrongAndSure(prediction).map(
    ({ figure, confidence }) =>
      `${sureText(confidence)} of the ${figure.kind === 'ranking' ? (figure.leader ?? figure.name) : figure.name}`,
  );
  const who = prediction.origin === 'person' ? 'You were' : 'It was';
  const sure: Caution = { tone: 'bad', label: 'Wrong and sure', text: `${who} ${listed(stakes)}.` };
  return [
    ...(stakes.length > 0 ? [sure] : []),
    ...(prediction.judgement?.contradictions ?? []).map(({ text }): Caution => ({
      tone: 'warn',
      label: 'The answer contradicts itself',
      text,
    })),
  ];
}
