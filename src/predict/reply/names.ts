/** What replies call each field: its own name, and the others that can mean nothing else. */
import { AMOUNTS, FIGURES, type Amount, type Figure } from '../../core/figures';
import type { PredictedField } from '../../core/prediction';

export interface Meaning {
  field: PredictedField;
  /** The name is the prompt's own, so it marks an answer and not one of the program's values. */
  own: boolean;
  /** The unit of a bare number. With none, the value must name one. */
  unit?: string;
  /** It names a member of the outcome, and not all of it. */
  member?: 'kind' | 'value' | 'exception' | 'message' | 'test' | 'output';
}

type Entry = [words: string, meaning: Omit<Meaning, 'own'>];

/** Undefined for `threads`, which is a part of the trace's figure, and for `confidence`. */
export const figureIn = (field: PredictedField): Figure | undefined =>
  FIGURES.find((figure) => figure.field === field);

const OWN: Entry[] = [
  ['threads', { field: 'threads' }],
  ['confidences?', { field: 'confidence' }],
  // What is printed has a reader of its own.
  ...FIGURES.filter(({ kind }) => kind !== 'printed').map((figure): Entry => [
    figure.called,
    { field: figure.field, unit: figure.kind === 'amount' ? figure.quantity.key : undefined },
  ]),
];

function otherNames({ field, quantity, alsoCalled }: Amount): Entry[] {
  if (alsoCalled === undefined) return [];
  const words = `(?:(?:estimated|predicted) )?${alsoCalled}`;
  return [
    ...quantity.labelUnits.map((unit): Entry => [`${words} ${unit}`, { field, unit }]),
    [words, { field }],
  ];
}

const OTHERS: Entry[] = [
  ['result|return(?:ed)? value|return(?:s|ed)?|value', { field: 'outcome', member: 'value' }],
  ['exception|raise[sd]|throws', { field: 'outcome', member: 'exception' }],
  ['kind', { field: 'outcome', member: 'kind' }],
  ['message', { field: 'outcome', member: 'message' }],
  ['test', { field: 'outcome', member: 'test' }],
  // What is returned, or what is printed: it cannot be told.
  ['output', { field: 'outcome', member: 'output' }],
  ...AMOUNTS.flatMap(otherNames),
];

/** Words may be joined by a space, an underscore, a hyphen or nothing. */
const joined = (words: string): string => words.replaceAll(' ', '[ _-]?');
const anyOf = (entries: Entry[]): string => joined(entries.map(([words]) => words).join('|'));

export type PairedField = 'counts' | 'checkpoints' | 'confidence';

/** These pair keys with values. A program's own data often has such a name too. */
export const isPaired = (field: string): field is PairedField =>
  field === 'counts' || field === 'checkpoints' || field === 'confidence';

/** Patterns with no groups. An answer does not begin with a paired field. */
export const OWN_NAME = `(?:${anyOf(OWN.filter(([, { field }]) => !isPaired(field)))})`;
export const ANY_NAME = `(?:${anyOf([...OWN, ...OTHERS])})`;

const MEANINGS = [...OWN, ...OTHERS].map(([words, meaning], at) => ({
  form: new RegExp(`^(?:${joined(words)})$`, 'iu'),
  meaning: { ...meaning, own: at < OWN.length },
}));

/** For a name that matched `ANY_NAME`. */
export const meaningOf = (name: string): Meaning =>
  MEANINGS.find(({ form }) => form.test(name))!.meaning;

/** The figure that any text names, if it names one. */
export function figureNamed(name: string): Figure | undefined {
  const field = MEANINGS.find(({ form }) => form.test(name))?.meaning.field;
  return field && figureIn(field);
}
