import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export const fixture = (name: string): string => path.join(__dirname, '../fixtures/formats', name);

/** Fills a workspace's storage as 0.1.0 did, with one result of each kind and a recorded suite. */
export function storeAsFirstRelease(dir: string): void {
  const { id, createdAt, target } = JSON.parse(readFileSync(fixture('run-1.ftrace'), 'utf8'));
  const places = {
    'run-1.ftrace': `runs/${id}.ftrace`,
    'review-1.ftreview': 'reviews/20260101120000000/old.ftreview',
    'cliff-1.ftstudy': 'studies/3f2a/cliff-count.ftstudy',
    'bench-1': 'benchmarks/8c52d78c',
    'suite-1.jsonl': 'benchmarks/77aa01/project.jsonl',
  };
  for (const [name, place] of Object.entries(places))
    cpSync(fixture(name), path.join(dir, place), { recursive: true });
  const entry = { id, createdAt, target, models: [], summary: '' };
  writeFileSync(path.join(dir, `runs/${id}.json`), JSON.stringify(entry));
}

/** What a prediction from 0.1.0 gains when it is read: each later figure, as not predicted. */
const LATER_FIGURES = {
  predicted: { counts: null, checkpoints: null, confidence: null, stdout: null },
  scores: {
    countsExact: null,
    countsLogError: null,
    checkpointsRight: null,
    stdoutExact: null,
    stdoutFirstDifference: null,
  },
  judgement: {
    counts: { verdict: 'not-predicted', lines: [] },
    checkpoints: { verdict: 'not-predicted', right: 0, judged: 0, items: [] },
    stdout: { verdict: 'not-predicted', line: null },
  },
};

/** All of a file that 0.1.0 saved, with only those additions. */
export const withLaterFigures = (text: string): unknown =>
  JSON.parse(text, (key, value) => {
    if (key !== 'predictions') return value;
    for (const prediction of value)
      for (const [part, added] of Object.entries(LATER_FIGURES))
        prediction[part] &&= { ...added, ...prediction[part] };
    return value;
  });
