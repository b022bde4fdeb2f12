import type { Actual } from './actual';
import { AMOUNTS, fieldsOf, RANKINGS } from './figures';
import { recordOf } from './lists';
import type { Source } from './outline';
import { uniqueWord } from './random';
import type { Run, RunTarget, Runtime } from './run';
import { RUN_FORMAT } from './vocabulary';

export function nothingMeasured(): Actual {
  return {
    ...recordOf(fieldsOf([...AMOUNTS, ...RANKINGS]), null),
    trace: null,
    outcome: null,
    output: null,
    arguments: null,
    conditions: null,
    steadySeconds: null,
    timing: null,
    notMeasured: {},
  };
}

/** A run of which nothing is known yet but what it is about. Its id sorts by time. */
export function newRun(target: RunTarget, runtime: Runtime, source: Source): Run {
  const createdAt = new Date().toISOString();
  return {
    format: RUN_FORMAT,
    id: `${createdAt.replace(/\D/g, '')}-${uniqueWord().slice(0, 6)}`,
    createdAt,
    target,
    runtime,
    sources: [source],
    actual: nothingMeasured(),
    question: null,
    predictions: [],
    notes: [],
  };
}
