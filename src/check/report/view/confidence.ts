/** What an answer got wrong about itself. */
import { wrongAndSure } from '../../../core/confidence';
import type { Figure } from '../../../core/figures';
import type { Prediction } from '../../../core/prediction';
import { formatShare, listed } from '../../../document/words';

export const sureText = (confidence: number): string => `${formatShare(confidence)} sure`;

const nameOf = (figure: Figure): string =>
  (figure.kind === 'ranking' && figure.leader) || figure.name;

/** `result and counts`, or nothing. */
export const wrongAndSureNames = (prediction: Prediction | null): string =>
  listed((prediction ? wrongAndSure(prediction) : []).map(({ figure }) => nameOf(figure)));

export interface Caution {
  tone: 'bad' | 'warn';
  label: string;
  text: string;
}

export function cautionsOf(prediction?: Prediction | null): Caution[] {
  if (!prediction) return [];
  const stakes = wrongAndSure(prediction).map(
    ({ figure, confidence }) => `${sureText(confidence)} of the ${nameOf(figure)}`,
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
