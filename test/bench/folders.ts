import { onTestFinished } from 'vitest';
import { Folder } from '../../src/bench/folder/folder';
import { PLAN_FORMAT } from '../../src/bench/folder/plan';
import { answerFrom, NOTHING_PREDICTED } from '../../src/core/answer';
import type { Answer, Predicted } from '../../src/core/prediction';
import type { Run } from '../../src/core/run';
import { MEASUREMENTS } from '../../src/core/vocabulary';
import { workspace } from '../support/workspace';

/** A folder with one model's answer to each case. Null is a reply that could not be read. */
export async function folderOf(
  cases: Record<string, [Run, Partial<Predicted> | null, Partial<Answer>?]>,
): Promise<Folder> {
  const dir = workspace({});
  const contestant = {
    model: 'm',
    prompt: 'direct',
    temperature: null,
    maxTokens: null,
    chunkSteps: null,
  } as const;
  const written = await Folder.write(dir, {
    format: PLAN_FORMAT,
    suite: { name: 'suite', digest: '', cases: Object.keys(cases).length },
    measuring: {
      only: [...MEASUREMENTS],
      ask: 200,
      scope: 'auto',
      maxSteps: 1000,
      timeoutSeconds: 10,
      recorder: 'probe',
    },
    contestants: [contestant],
    samples: 1,
    shakes: [],
    cases: [...Object.keys(cases).entries()],
  });
  for (const [id, [run, said, more]] of Object.entries(cases)) {
    const about = { fingerprint: id, question: id, task: id, family: id };
    written.putTruth(id, null, { ...about, topic: null, problem: null, run });
    const reply = said
      ? { predicted: { ...NOTHING_PREDICTED, ...said } }
      : ({ error: 'No JSON.', errorKind: 'unreadable' } as const);
    written.putAnswer(
      { id, question: id, contestant, sample: 0 },
      answerFrom({ model: 'm', origin: 'model', ...reply, ...more }),
    );
  }
  written.close();
  const folder = Folder.read(dir);
  onTestFinished(() => folder.close());
  return folder;
}
