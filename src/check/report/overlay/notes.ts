/** Fits the notes that follow a line of code into the room that it leaves. */
import { sum } from '../../../core/numbers';

/** In the order in which they follow the code. */
export const NOTE_KINDS = [
  'divergence',
  'mistake',
  'counts',
  'cost',
  'predictedHot',
  'headline',
] as const;

export interface Note {
  kind: (typeof NOTE_KINDS)[number];
  /** The same thing, from the fullest wording to the briefest. */
  forms: string[];
  /** With no room after its line, it stands above it. Any other is then left to the hover. */
  lifts?: boolean;
}

export interface FittedNotes {
  after: { kind: Note['kind']; text: string }[];
  above: Note[];
}

/** A note's letters as a share of the code's, and its margin and padding in its own letters. */
export const NOTE_SCALE = 0.86;
const NOTE_SPACING = 3.2;

/** Near enough for a margin: a tab is four columns, and an East Asian letter or an emoji two. */
const columnsOf = (text: string): number =>
  text.replaceAll('\t', '    ').replace(/[^ -\u2e7f]/gu, '  ').length;

/** `notes` has the most important first. As many as fit are kept, and then worded as fully as fits. */
export function fitNotes(notes: readonly Note[], code: string, columns: number): FittedNotes {
  const after: FittedNotes['after'] = [];
  const room = (columns - columnsOf(code)) / NOTE_SCALE;
  const fits = (): boolean => sum(after.map(({ text }) => columnsOf(text) + NOTE_SPACING)) <= room;
  const kept = notes.filter(({ kind, forms }) => {
    after.push({ kind, text: forms.at(-1)! });
    return fits() || !after.pop();
  });
  for (const [at, { forms }] of kept.entries()) {
    for (const text of forms) {
      after[at]!.text = text;
      if (fits()) break;
    }
  }
  return { after, above: notes.filter((note) => note.lifts && !kept.includes(note)) };
}
