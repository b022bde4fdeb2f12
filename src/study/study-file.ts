import { readUserText } from '../host/files';
import { danglingReference } from '../check/run-file';
import { MOST_STORED_BYTES, parseStored } from '../results/stored';
import { runsOf, Study, STUDY_FORMAT } from './study';

export function readStudy(file: string): Study {
  const what = 'saved study';
  const fault = (study: Study): string | undefined =>
    runsOf(study).map(danglingReference).find(Boolean);
  return parseStored(readUserText(file, what, MOST_STORED_BYTES), file, {
    what,
    format: STUDY_FORMAT,
    schema: Study,
    fault,
  });
}
