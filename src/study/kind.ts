import { basisOfRun, RUN } from '../check/kind';
import { shortCall } from '../check/report/call';
import { danglingReference } from '../check/run-file';
import type { FileKind } from '../results/kind';
import { studyDocument, studyView } from './report/document';
import { givenRun, runsOf, Study, STUDY_FORMAT } from './study';

export const STUDY: FileKind<Study> = {
  name: 'study',
  plural: 'studies',
  extension: '.ftstudy',
  what: 'saved study',
  format: STUDY_FORMAT,
  schema: Study,
  fault: (study) => runsOf(study).map(danglingReference).find(Boolean),
  id: (study) => runsOf(study)[0]!.id,
  stem: (study) => `${study.kind}-${RUN.stem(runsOf(study)[0]!)}`,
  describe(study) {
    const { target, createdAt } = givenRun(study);
    const { models } = studyView(study);
    return {
      title: `${study.kind === 'cliff' ? 'Cliff' : 'Shake'}: ${shortCall(target, 24)}`,
      summary: models[0]?.finding ?? '',
      models: models.map(({ label }) => label),
      details: [
        ...models.slice(1).map(({ finding, label }) => `${finding} · ${label}`),
        target.file,
      ],
      icon: 'beaker',
      createdAt,
    };
  },
  basis: (study) => basisOfRun(givenRun(study)),
  toDocument: studyDocument,
};
