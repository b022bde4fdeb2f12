import * as z from 'zod';
import { MEASUREMENTS, SCOPES } from '../../core/vocabulary';
import { SHAKES } from '../../core/variant';
import type { StoredKind } from '../../results/stored';
import { PROMPTS } from '../options';

export const PLAN_FORMAT = 1;

export const FILES = {
  plan: 'bench.json',
  runs: 'runs.jsonl',
  sources: 'sources.jsonl',
  answers: 'answers.jsonl',
  parts: 'parts.jsonl',
  report: 'report.html',
  summary: 'summary.json',
  results: 'results.csv',
  figures: 'figures.csv',
  scratch: '.scratch',
} as const;

/** A model with a way of asking it: one row of the leaderboard. */
export const Contestant = z.object({
  model: z.string(),
  prompt: z.enum(PROMPTS),
  temperature: z.number().nullable(),
  maxTokens: z.number().nullable(),
  /** Null unless the prompt is `chunked`. */
  chunkSteps: z.number().nullable(),
  /** A digest of all that decides the model's replies. 0.1.0 stored none of these three. */
  identity: z.string().optional(),
  /** With no key or query. */
  address: z.string().optional(),
  reasoningEffort: z.string().optional(),
});
export type Contestant = z.infer<typeof Contestant>;

/** All that decides the ground truth, besides the case and the machine. */
export const Measuring = z.object({
  only: z.array(z.enum(MEASUREMENTS)),
  ask: z.number(),
  scope: z.enum(['auto', ...SCOPES]),
  maxSteps: z.number(),
  timeoutSeconds: z.number(),
  maxMemoryBytes: z.number().optional(),
  recorder: z.enum(['probe', 'dap']),
});
export type Measuring = z.infer<typeof Measuring>;

/** bench.json: what the folder's last run set out to do. Its reports cover exactly this. */
export const Plan = z.object({
  format: z.literal(PLAN_FORMAT),
  suite: z.object({ name: z.string(), digest: z.string(), cases: z.number() }),
  measuring: Measuring,
  /** `baseline` is not listed: it is always there. */
  contestants: z.array(Contestant),
  /** The identity that may use the answers which 0.1.0 filed by name, by that name's digest. */
  heirs: z.record(z.string(), z.string()).optional(),
  samples: z.number().int().min(1).max(1000),
  shakes: z.array(z.enum(SHAKES)),
  /** The cases that it covers: each one's place in the suite, and its id. */
  cases: z.array(z.tuple([z.number(), z.string()])),
});
export type Plan = z.infer<typeof Plan>;

export const SAVED_PLAN: StoredKind<Plan> = {
  what: 'benchmark plan',
  format: PLAN_FORMAT,
  schema: Plan,
};
