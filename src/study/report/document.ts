import { callText } from '../../check/report/call';
import { runTabs } from '../../check/report/document';
import { tokensText } from '../../check/report/summary';
import type { Run } from '../../core/run';
import { blocksFor, blocksOf, bold, dim, mono, prose, section } from '../../document/blocks';
import { givenRun, runsOf, type Study } from '../study';
import { cliffView } from './cliff-view';
import { shakeView } from './shake-view';
import type { StudyDoc, StudyView } from './types';

export const studyView = (study: Study): StudyView =>
  study.kind === 'cliff' ? cliffView(study) : shakeView(study);

function chosenRun(run: Run, title: string): StudyDoc['runs'][number] {
  const { tabs, sources } = runTabs(run);
  const predictions = tabs.map(({ label, blocks }) =>
    blocksFor('page', [
      section('chosen', [title, ': ', mono(callText(run.target))], prose(bold(label))),
      // A study takes no profile.
      ...blocks.filter((each) => !('id' in each && each.id === 'hot-spots')),
    ]),
  );
  return { id: run.id, sources, predictions };
}

export function studyDocument(study: Study): StudyDoc {
  const { title, notes, models, runLabels, opensAt } = studyView(study);
  const runs = runsOf(study);
  const call = callText(givenRun(study).target);
  return {
    id: runs[0]!.id,
    page: 'study',
    name: `${title}: ${call}`,
    title: [`${title}: `, mono(call)],
    facts: [],
    blocks: blocksOf(
      notes.map((note) => prose(dim(note))),
      models.map(({ label, finding, evidence }, index) =>
        section(
          `model-${index}`,
          label,
          prose(finding),
          evidence,
          prose(dim(tokensText(runs.flatMap(({ predictions }) => predictions[index] ?? [])))),
        ),
      ),
    ),
    opensAt,
    runs: runs.map((run, at) => chosenRun(run, runLabels[at]!)),
  };
}
