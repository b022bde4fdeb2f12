import path from 'node:path';
import { firstAnswered } from '../core/answer';
import { abbreviate } from '../core/format';
import { hasEntry } from '../core/invocation';
import type { Run } from '../core/run';
import { digestOf } from '../host/digest';
import { safeStem, type Basis, type FileKind } from '../results/kind';
import { PROFILE_FORMS } from './profile/forms';
import { callText, shortCall } from './report/call';
import { runDocument } from './report/document';
import { modelLabel, summaryLine } from './report/summary';
import { SAVED_RUN } from './run-file';

export function basisOfRun({ target, sources, loaded = {}, createdAt }: Run): Basis {
  const { root, file, cells } = target;
  const digests = new Map(Object.entries(loaded).map(([name, digest]) => [name, [digest]]));
  for (const source of sources) digests.set(source.file, [digestOf(source.text)]);
  // A debug session's source may be the debugger's own copy.
  return { root, file, digests, cells, since: hasEntry(target) ? undefined : createdAt };
}

export const RUN: FileKind<Run> = {
  ...SAVED_RUN,
  name: 'run',
  plural: 'runs',
  extension: '.ftrace',
  mostKept: 200,
  id: ({ id }) => id,
  stem: ({ target }) =>
    safeStem(target.function ?? (target.script ? path.parse(target.file).name : 'run')),
  describe(run) {
    const { target, createdAt } = run;
    const first = firstAnswered(run);
    const models = [...new Set([first ?? [], run.predictions].flat())].map((prediction) =>
      modelLabel(prediction, { short: true }),
    );
    return {
      title: shortCall(target, 24),
      summary: summaryLine(run, first),
      models,
      details: [`${abbreviate(callText(target), 300)} in ${target.file}`],
      icon: models.length > 0 ? 'telescope' : 'dashboard',
      createdAt,
    };
  },
  basis: basisOfRun,
  toDocument: runDocument,
  forms: PROFILE_FORMS,
};
