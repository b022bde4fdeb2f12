import { MEASUREMENTS } from '../core/vocabulary';
import { DEFAULTS } from '../core/limits';
import { machineKind } from '../observe/observation';
import { BehaviourCheck } from './behaviour/behaviour';
import { gatherSeeds } from './behaviour/seeds';
import { changedFilesOf, changeNotes } from './changed-files';
import {
  onBothSides,
  REVIEW_FORMAT,
  type Case,
  type Claim,
  type Input,
  type Review,
} from './format';
import { claimPrompt, harmlessInputs } from './model/claim-prompt';
import { Repeats } from './passes';
import type { Limits, ReviewOptions, ReviewSpec } from './spec';
import { measureCases, memoryRatioOf, type Measured } from './speed/measure';
import { overallRatio, verdictOf } from './speed/statistics';
import { resolveVersions } from './versions/versions';

/**
 * Compares two versions: behaviour first and, if that holds, time and memory. Rejects with
 * `InputError` if the original does not run, or when the signal aborts.
 */
export async function review(spec: ReviewSpec, options: ReviewOptions = {}): Promise<Review> {
  const {
    claimants = [],
    only = MEASUREMENTS,
    timeoutSeconds = DEFAULTS.timeoutSeconds,
    maxMemoryBytes,
    onProgress,
  } = options;
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, ...(options.signal ? [options.signal] : [])]);
  const repeats = new Repeats(options.confirmRepeat);
  const limits: Limits = { timeoutSeconds, maxMemoryBytes, repeats, signal, onProgress };
  const versions = await resolveVersions(spec, spec.stdin, signal);
  const { language, root } = versions.targets.old;
  const syntax = await language.syntax();
  const seeds = await gatherSeeds(spec, versions, syntax, signal);
  const check = new BehaviourCheck(spec, versions, syntax, limits);
  const runtime = (): string => check.examiner.runners.old.runtime ?? language.name;

  let asking: Promise<Claim[]> | undefined;
  const ask = (): Promise<Claim[]> =>
    (asking ??= Promise.all(
      claimants.map((claimant) => {
        const prompt = claimPrompt(versions, seeds.cases, runtime());
        return claimant.claim(prompt, {
          signal,
          onProgress: (text) => onProgress?.(`${claimant.model}: ${text}`),
        });
      }),
    ));
  const proposed = async (): Promise<Input[]> => {
    const known = seeds.cases.flatMap(({ setup, call }) =>
      call === null ? [] : [{ setup, call }],
    );
    const inputs = (await ask().catch(() => [])).flatMap((claim) => claim.inputs);
    return harmlessInputs(
      inputs,
      [...known, ...seeds.found.map(({ input }) => input)],
      syntax.inputs,
    );
  };

  try {
    const behaviour = await check.run(seeds, proposed);
    // A model on this machine would disturb the timing, so every claim is in before it begins.
    const claims = await ask();
    const unmeasured = seeds.cases.map((one): Case => ({
      ...one,
      speed: null,
      peakBytes: { old: null, new: null },
    }));
    const wanted = {
      cases: unmeasured,
      given: check.given,
      remembers: check.remembers,
      function: spec.function ?? null,
      only,
    };
    const goesOn = behaviour.finding === null && (await repeats.allowed());
    const { cases, growth, heat, notes }: Measured = goesOn
      ? await measureCases(versions.targets, wanted, limits)
      : { cases: unmeasured, growth: [], heat: null, notes: [] };
    const speeds = cases.flatMap(({ speed }) => speed ?? []);
    const ratio = overallRatio(speeds);
    const { floorBytes } = language.memory;
    const searched = goesOn && behaviour.validInputs > 0;
    const files = changedFilesOf(versions.pairs, syntax, { check, searched, heat });
    const allNotes = [
      ...(await repeats.notes()),
      ...changeNotes(versions, syntax, { check, searched }),
      ...notes,
      ...check.notes(),
    ];
    return {
      format: REVIEW_FORMAT,
      kind: 'review',
      createdAt: new Date().toISOString(),
      verdict: behaviour.finding ? 'behaviour-changed' : verdictOf(speeds),
      speedup: ratio?.speedup ?? null,
      interval: ratio && { low: ratio.low, high: ratio.high },
      memoryRatio: memoryRatioOf(cases, floorBytes),
      language: language.id,
      root,
      labels: versions.labels,
      runtime: { version: runtime(), machine: machineKind(), memoryFloorBytes: floorBytes },
      files,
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
