import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { InputError, orNothing } from '../../core/errors';
import { Source } from '../../core/outline';
import { Answer } from '../../core/prediction';
import { Run } from '../../core/run';
import type { Shake } from '../../core/variant';
import { cannotWrite, writeWhole } from '../../host/files';
import { ChatReply } from '../../predict/chat';
import { danglingReference } from '../../check/run-file';
import { readStored } from '../../results/stored';
import { digestOf } from '../../host/digest';
import { byName, heirsOf, isHeir } from './contestants';
import { Journal } from './journal';
import { lockFolder } from './lock';
import { Contestant, FILES, SAVED_PLAN, type Plan } from './plan';

const Stored = z.object({
  /** Of the case and how it was measured. When it changes, the case is measured again. */
  fingerprint: z.string(),
  /** Of what a model is shown. Answers are filed under it. */
  question: z.string(),
  task: z.string(),
  family: z.string(),
  topic: z.string().nullable(),
  /** Why there is no run. */
  problem: z.string().nullable(),
  /** Its sources are digests, since many cases share them. */
  run: Run.extend({ sources: z.array(z.string()).min(1) }).nullable(),
});

/** The ground truth of a case, or of one variant of it. */
export type Truth = Omit<z.infer<typeof Stored>, 'run'> & { run: Run | null };

const StoredAnswer = z.object({ case: z.string(), sample: z.number(), answer: Answer });

/** One answer's place. `question` is a `Truth`'s. */
export interface Slot {
  id: string;
  question: string;
  contestant: Contestant;
  sample: number;
}

const SOURCES_IN_MEMORY = 64;

const truthKey = (id: string, variant: Shake | null): string => JSON.stringify([id, variant]);
const answerKey = ({ question, contestant, sample }: Slot): string =>
  digestOf([question, Contestant.parse(contestant), sample]);

/** A benchmark's output folder: everything measured and answered so far. */
export class Folder {
  /** The replies to the requests of a chunked answer, so that none is sent twice. */
  readonly parts: Journal<ChatReply>;
  private readonly runs: Journal<z.infer<typeof Stored>>;
  private readonly sources: Journal<Source>;
  private readonly answers: Journal<z.infer<typeof StoredAnswer>>;
  private readonly recent = new Map<string, Source | undefined>();

  private constructor(
    readonly dir: string,
    readonly plan: Plan,
    private readonly unlock: (() => void) | null,
  ) {
    const open = <Value>(name: string, schema: z.ZodType<Value>): Journal<Value> =>
      new Journal(this.path(name), schema, unlock !== null);
    this.runs = open(FILES.runs, Stored);
    this.sources = open(FILES.sources, Source);
    this.answers = open(FILES.answers, StoredAnswer);
    this.parts = open(FILES.parts, ChatReply);
  }

  static read(dir: string): Folder {
    return new Folder(dir, readPlan(dir), null);
  }

  /** Opens the folder for a new plan, and keeps whatever earlier runs left in it. */
  static async write(dir: string, wanted: Plan): Promise<Folder> {
    const unlock = await claim(dir);
    try {
      const earlier = isBenchFolder(dir) ? readPlan(dir).heirs : undefined;
      const plan = { ...wanted, heirs: heirsOf(wanted.contestants, earlier) };
      writeWhole(path.join(dir, FILES.plan), `${JSON.stringify(plan)}\n`);
      return new Folder(dir, plan, unlock);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  path(name: string): string {
    return path.join(this.dir, name);
  }

  /** Undefined if it is missing or damaged, so that it is measured again. */
  truth(id: string, variant: Shake | null = null): Truth | undefined {
    const stored = this.runs.get(truthKey(id, variant));
    if (!stored?.run) return stored && { ...stored, run: null };
    const sources = stored.run.sources.map((digest) => this.source(digest));
    if (!sources.every((source) => source !== undefined)) return undefined;
    const run = { ...stored.run, sources };
    return danglingReference(run) ? undefined : { ...stored, run };
  }

  putTruth(id: string, variant: Shake | null, { run, ...about }: Truth): void {
    const keep = (source: Source): string => {
      const digest = digestOf(source);
      if (this.source(digest) === undefined) this.sources.put(digest, source);
      return digest;
    };
    const stored = run && { ...run, sources: run.sources.map(keep) };
    this.runs.put(truthKey(id, variant), { ...about, run: stored });
  }

  answer(slot: Slot): Answer | undefined {
    return this.answers.get(answerKey(slot))?.answer ?? this.inherited(slot);
  }

  /** An answer that 0.1.0 filed by the model's name alone, if this model may use it. */
  inherited(slot: Slot): Answer | undefined {
    if (!isHeir(slot.contestant, this.plan)) return undefined;
    return this.answers.get(answerKey({ ...slot, contestant: byName(slot.contestant) }))?.answer;
  }

  putAnswer(slot: Slot, answer: Answer): void {
    this.answers.put(answerKey(slot), { case: slot.id, sample: slot.sample, answer });
  }

  /** The places of all the answers that the plan wants to one question. */
  slots(id: string, question: string, contestants = this.plan.contestants): Slot[] {
    return contestants.flatMap((contestant) =>
      Array.from({ length: this.plan.samples }, (_, sample) => ({
        id,
        question,
        contestant,
        sample,
      })),
    );
  }

  close(): void {
    for (const journal of [this.runs, this.sources, this.answers, this.parts]) journal.close();
    if (this.unlock === null) return;
    // Windows keeps a folder that any process still works in. The next run removes it.
    const scratch = this.path(FILES.scratch);
    orNothing(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
    this.unlock();
  }

  private source(digest: string): Source | undefined {
    const source = this.recent.get(digest) ?? this.sources.get(digest);
    if (this.recent.size >= SOURCES_IN_MEMORY) this.recent.clear();
    this.recent.set(digest, source);
    return source;
  }
}

const isBenchFolder = (dir: string): boolean => existsSync(path.join(dir, FILES.plan));

function readPlan(dir: string): Plan {
  if (!isBenchFolder(dir)) {
    throw new InputError(
      'not-found',
      `${dir} holds no benchmark: it has no ${FILES.plan}.`,
      'Name a folder that `foretrace bench --out` wrote.',
    );
  }
  return readStored(path.join(dir, FILES.plan), SAVED_PLAN);
}

/** Locks the folder, unless writing to it would replace files that are not a benchmark's. */
async function claim(dir: string): Promise<() => void> {
  try {
    mkdirSync(dir, { recursive: true });
    // On Windows and macOS, Results.csv is results.csv.
    const clash = readdirSync(dir).find((name) =>
      Object.values<string>(FILES).includes(name.toLowerCase()),
    );
    if (isBenchFolder(dir)) readPlan(dir);
    else if (clash !== undefined) {
      throw new InputError(
        'already-exists',
        `${dir} already has a ${clash} that is not a benchmark's.`,
        'Give a new or empty folder.',
      );
    }
    return await lockFolder(dir);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw cannotWrite(`to ${dir}`, error, 'Choose another folder.');
  }
}
