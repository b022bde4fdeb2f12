import { callText } from '../../check/report/call';
import { reportView } from '../../check/report/view';
import { blocksOf, dim, mono, prose, section } from '../../document/blocks';
import { runsOf, type Study } from '../study';
import { cliffView } from './cliff-view';
import { shakeView } from './shake-view';
import type { StudyDoc, StudyView } from './types';

export const studyView = (study: Study): StudyView =>
  study.kind === 'cliff' ? cliffView(study) : shakeView(study);

export function studyDocument(study: Study): StudyDoc {
  const { title, notes, models, runLabels } = studyView(study);
  const runs = runsOf(study);
  const call = callText(runs[0]!.target);
  return {
    id: runs[0]!.id,
    page: 'study',
    name: `${title}: ${call}`,
    title: [`${title}: `, mono(call)],
    facts: [],
    blocks: blocksOf(
      notes.map((note) => prose(dim(note))),
      models.map(({ label, finding, evidence }, index) =>
        section(`model-${index}`, label, prose(finding), evidence),
      ),
    ),
    runs: runs.map((run, at) => ({ label: runLabels[at]!, report: reportView(run) })),
  };
}
