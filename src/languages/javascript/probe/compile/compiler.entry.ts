import type * as t from '@babel/types';
import { messageOf } from '../../../../core/errors';
import { parseSource, syntaxErrorAt } from '../../source/parse';
import { planOf } from '../../source/plan';
import type { LoadBundle } from '../bundles';
import { addCallMarks } from './calls';
import { addConditions } from './conditions';
import { Draft } from './draft';
import { isMarking, type Compiled, type Facts, type Format, type Job } from './job';
import { lower } from './lower';
import { addModuleEdges } from './module-edges';
import { keepOneTest } from './one-test';
import { addResults } from './results';
import { addSizes } from './sizes';
import { addSteps } from './steps';
import { survey } from './survey';
import { addGlobals } from './variables';
import { addVisits } from './visits';
import { addWatch, watchedIn } from './watch';

export { compileAliases } from './aliases';
export { compileSnippet } from './snippet';

function parse(text: string, file: string): t.File {
  try {
    return parseSource(text, file);
  } catch (cause) {
    const line = syntaxErrorAt(cause)?.line;
    if (line === undefined) throw cause;
    const error = new SyntaxError(messageOf(cause).replace(/\.? \(\d+:\d+\)$/, ''));
    error.stack = `SyntaxError: ${error.message}\n    at ${file}:${line}:1`;
    throw error;
  }
}

export function compile(job: Job, formatFor: (facts: Facts) => Format, load: LoadBundle): Compiled {
  const { file, variant, watch } = job;
  const parsed = parse(job.text, file);
  const text = job.text.endsWith('\n') ? job.text : `${job.text}\n`;
  const plan = planOf(parsed, text, job.isMain && watch === null);
  const found = survey(plan.program, job);
  const format = formatFor(found.facts);
  const draft = new Draft(plan);

  const test = job.test === null ? null : keepOneTest(draft, job.test, file);
  const watched = watch ? watchedIn(plan, watch) : [];
  for (const fn of watched) addWatch(draft, fn, watch!.whole);
  const frames = plan.top ? [plan.top, ...plan.functions] : plan.functions;
  for (const fn of variant === 'plain' || variant === 'visits' ? [] : frames) {
    if (variant === 'calls') addCallMarks(draft, fn);
    else addSteps(draft, fn, variant);
    if (variant === 'conditions') addConditions(draft, fn);
  }
  // Only a real module's imports can be read without running a getter.
  if (variant === 'values') addGlobals(draft, file, format === 'module' ? found.imported : []);
  for (const line of job.visited ?? []) addVisits(draft, line);
  for (const fn of isMarking(variant) ? frames : []) addSizes(draft, fn);
  if (variant === 'memory') addResults(draft);
  addModuleEdges(draft, job, found, format);

  return {
    code: lower(draft.edits.toString(), job, found, format, load),
    format,
    facts: found.facts,
    sites: draft.sites,
    outline: plan.outline,
    ...(plan.top && { stepsAtTop: true }),
    needs: found.needs,
    declared: found.declared,
    watched: watched.map(({ index }) => index),
    test,
  };
}
