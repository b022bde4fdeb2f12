import { MEASUREMENTS } from '../core/vocabulary';
import type { Note } from '../core/actual';
import { isOfNotebook } from '../core/cells';
import { describeEffects } from '../core/effects';
import { formatCount } from '../core/format';
import { requireScriptFor } from '../languages/target';
import { machineKind } from '../observe/observation';
import { requirePass } from '../observe/pass';
import { PassRunner } from '../observe/pass-runner';
import { BehaviourCheck } from './behaviour/behaviour';
import type { Check } from './behaviour/check';
import { notRun } from './changes/watched';
import { changedFilesOf, changeNotes, isLoaded } from './changed-files';
import { onBothSides, REVIEW_FORMAT, type Case, type Input, type Review } from './format';
import { claimPrompt, harmlessInputs } from './model/claim-prompt';
import { gatherClaims } from './model/claim';
import { wordsIn } from './model/excerpt';
import type { Outgoing } from './model/outgoing';
import { codeUnderReview, reachedBy, type Reached } from './model/under-review';
import { ScriptCheck, scriptSeeds } from './script/script-check';
import type { ReviewOptions, ReviewSpec } from './spec';
import { BUDGET_SECONDS, measureCases, type Measured } from './speed/measure';
import { overallRatio, verdictOf } from './speed/statistics';
import { forNotebook } from './versions/cells';
import { unshared } from './versions/shared';
import type { Versions } from './versions/types';
import { resolveVersions } from './versions/versions';
import { gatherSeeds } from './workloads/gather';

/**
 * Compares two versions: behaviour first and, if that holds, time and memory. Rejects with
 * `InputError` if the original does not run, or when the signal aborts. `known` holds the
 * two versions, for a caller that has them already.
 */
export async function review(
  given: ReviewSpec,
  options: ReviewOptions = {},
  known?: Versions,
): Promise<Review> {
  const spec = isOfNotebook(given.file) ? forNotebook(given) : given;
  const { only = MEASUREMENTS } = options;
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, ...(options.signal ? [options.signal] : [])]);
  const passes = new PassRunner({ ...options, signal });
  const versions = known ?? (await resolveVersions(spec, spec.stdin, signal));
  const { language, root } = versions.projects.old;
  requireScriptFor(spec);
  requirePass(language, 'behaviour');
  requirePass(language, 'time');
  if (only.includes('time')) requirePass(language, 'turns');
  const syntax = await language.syntax();
  const seeds = spec.script
    ? scriptSeeds(spec, versions)
    : await gatherSeeds(spec, versions, syntax, { ...options, signal });
  const check: Check = spec.script
    ? new ScriptCheck(spec, versions, passes)
    : new BehaviourCheck(spec, versions, syntax, passes);
  const runtime = (): string => check.runtime ?? language.name;

  let tracing: Promise<Reached> | undefined;
  const traced = (): Promise<Reached> =>
    (tracing ??= reachedBy(seeds.cases, check.given, versions, passes));
  const prepare = async (): Promise<Outgoing> => {
    const reached = await traced();
    const named = [spec.function, ...seeds.cases.flatMap(({ setup, call }) => [setup, call])];
    const names = wordsIn(named.join(' '));
    const code = codeUnderReview(
      versions,
      { reached, names, isScript: spec.script, isLoaded: (pair) => isLoaded(pair, check) },
      syntax,
    );
    return claimPrompt(versions, code, seeds.cases, runtime());
  };
  let asking: ReturnType<typeof gatherClaims> | undefined;
  const ask = (): ReturnType<typeof gatherClaims> =>
    (asking ??= gatherClaims(prepare, { ...options, signal }));
  const proposed = async (): Promise<Input[]> => {
    const known = seeds.cases.flatMap(({ setup, call }) =>
      call === null ? [] : [{ setup, call }],
    );
    const { claims } = await ask().catch(() => ({ claims: [] }));
    const inputs = claims.flatMap((claim) => claim.inputs);
    return harmlessInputs(
      inputs,
      [...known, ...seeds.found.map(({ input }) => input)],
      syntax.inputs,
    );
  };

  try {
    const behaviour = await check.run(seeds, proposed);
    // A model on this machine would disturb the timing, so every claim is in before it begins.
    const { claims, notes: claimNotes } = await ask();
    const unmeasured = seeds.cases.map((one): Case => ({
      ...one,
      speed: null,
      peakBytes: { old: null, new: null },
    }));
    const wanted = {
      cases: unmeasured,
      check,
      function: spec.function ?? null,
      only,
      time: versions.shared?.time.timing ?? unshared(spec.budget ?? BUDGET_SECONDS),
    };
    const goesOn = behaviour.finding === null && (await passes.mayRepeat());
    const { cases, memoryRatio, growth, heat, notes }: Measured = goesOn
      ? await measureCases(versions.projects, wanted, passes)
      : { cases: unmeasured, memoryRatio: null, growth: [], heat: null, notes: [] };
    const speeds = cases.flatMap(({ speed }) => speed ?? []);
    const ratio = overallRatio(speeds);
    const { floorBytes } = language.memory;
    const searched = goesOn && behaviour.validInputs > 0;
    const files = changedFilesOf(versions.pairs, syntax, {
      check,
      searched,
      heat,
      isScript: spec.script,
    });
    const notReviewed = await notRun(versions, behaviour, check, traced);
    const allNotes = [
      ...effectNotes(passes),
      ...(seeds.notes ?? []),
      ...changeNotes(versions, syntax, { check, searched }),
      ...notes,
      ...check.notes(),
      ...claimNotes,
    ];
    return {
      format: REVIEW_FORMAT,
      kind: 'review',
      createdAt: new Date().toISOString(),
      verdict: behaviour.finding ? 'behaviour-changed' : verdictOf(speeds),
      speedup: ratio?.speedup ?? null,
      interval: ratio && { low: ratio.low, high: ratio.high },
      memoryRatio,
      language: language.id,
      root,
      labels: versions.labels,
      runtime: { version: runtime(), machine: machineKind(), memoryFloorBytes: floorBytes },
      files,
      notReviewed,
      behaviour,
      cases,
      heatCase: heat && {
        index: heat.index,
        seconds: onBothSides((side) => heat.profiles[side]?.seconds ?? null),
      },
      growth,
      claims,
      notes: [...new Map(allNotes.map((note) => [note.text, note])).values()],
    };
  } finally {
    // No request outlives a review that failed.
    ended.abort();
  }
}

function effectNotes({ effects, declined, calls }: PassRunner): Note[] {
  if (effects.length === 0) return [];
  const did = `The code ${describeEffects(effects)}.`;
  if (declined) {
    const text = `${did} Repeating it was declined, so no other input was tried, no difference was confirmed and nothing was timed.`;
    return [{ code: 'not-repeated', text }];
  }
  const text = `${did} The two versions ran at least ${formatCount(calls)} times in all.`;
  return [{ code: 'side-effects', text }];
}
