import type { Note } from '../../core/actual';
import { InputError } from '../../core/errors';
import { JUDGEABLE_SECONDS } from '../../core/limits';
import type { ProfileOptions } from '../../languages/protocol';
import type { Target } from '../../languages/target';
import { lastMessage, type PassResult } from '../../observe/pass';
import { runReviewPass } from '../passes';
import type { Limits } from '../spec';

/** A figure that cannot be had costs only itself. */
async function tryPass(
  target: Target,
  pass: string,
  options: unknown,
  limits: Limits,
): Promise<PassResult | null> {
  try {
    const result = await runReviewPass(target, limits, { pass, options });
    limits.repeats.runs += lastMessage(result, 'done')?.calls ?? 1;
    return result;
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

export async function peakOf(
  target: Target,
  limits: Limits,
): Promise<{ bytes: number | null; notes: Note[] }> {
  const result = await tryPass(target, 'memory', {}, limits);
  return {
    bytes: (result && lastMessage(result, 'memory')?.peakBytes) ?? null,
    notes: result?.notes ?? [],
  };
}

export interface Profile {
  seconds: number;
  lines: { file: string; line: number; seconds: number }[];
}

/** Each line's share of `seconds`, which is the call's own time. Null if that is too short to rank. */
export async function profileOf(
  target: Target,
  seconds: number | null,
  limits: Limits,
): Promise<Profile | null> {
  if (seconds !== null && seconds < JUDGEABLE_SECONDS) return null;
  const result = await tryPass(target, 'profile', { seconds } satisfies ProfileOptions, limits);
  const profile = result && lastMessage(result, 'profile');
  if (!profile || (seconds ?? profile.seconds) < JUDGEABLE_SECONDS || profile.seconds <= 0)
    return null;
  const scale = (seconds ?? profile.seconds) / profile.seconds;
  return {
    seconds: profile.seconds * scale,
    lines: profile.lines.map((line) => ({ ...line, seconds: line.seconds * scale })),
  };
}
