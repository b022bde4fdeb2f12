import { readUserText } from '../host/files';
import { MOST_STORED_BYTES, parseStored } from '../results/stored';
import { Review, REVIEW_FORMAT } from './format';

export const readReview = (file: string): Review =>
  parseReview(readUserText(file, 'saved review', MOST_STORED_BYTES), file);

/** Reads what `compare --json` printed. `name` is for the error. */
export const parseReview = (text: string, name: string): Review =>
  parseStored(text, name, { what: 'saved review', format: REVIEW_FORMAT, schema: Review, fault });

function fault({ cases, growth, heatCase }: Review): string | undefined {
  const sized = growth.every(
    (one) => one.cases.length > 0 && one.cases.every((at) => cases[at]?.size),
  );
  return sized && (heatCase === null || cases[heatCase.index])
    ? undefined
    : 'it names a case that it lacks';
}
