import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../core/errors';
import { formatCount } from '../../core/format';
import { groupBy } from '../../core/lists';
import { looksAlike } from './contestants';
import { Folder } from './folder';
import type { Contestant, Plan } from './plan';

/** Copies shards of one suite into a folder, which is then as one whole run would have left it. */
export async function mergeFolders(
  dirs: readonly string[],
  out: string,
  partial = false,
): Promise<Folder> {
  const shards: Folder[] = [];
  try {
    for (const dir of dirs) shards.push(Folder.read(dir));
    const rows = joinedRows(shards);
    const plan = { ...mergedPlan(shards, partial), contestants: [...new Set(rows.values())] };
    requireSameQuestions(shards);
    const merged = await Folder.write(out, plan);
    try {
      for (const shard of shards) copy(shard, merged, rows);
      return merged;
    } catch (error) {
      merged.close();
      throw error;
    }
  } finally {
    for (const shard of shards) shard.close();
  }
}

function mergedPlan(shards: Folder[], partial: boolean): Plan {
  const { dir, plan } = shards[0]!;
  const shared = {
    suite: (each: Plan) => each.suite.digest,
    'way of measuring': (each: Plan) => each.measuring,
    'number of samples': (each: Plan) => each.samples,
    'list of variants': (each: Plan) => each.shakes,
  };
  for (const [what, read] of Object.entries(shared)) {
    const odd = shards.find((shard) => !isDeepStrictEqual(read(shard.plan), read(plan)));
    if (odd === undefined) continue;
    throw new InputError(
      'bad-option',
      `${odd.dir} has another ${what} than ${dir}.`,
      'Run every shard with the same suite and flags.',
    );
  }
  const cases = [...new Map(shards.flatMap((shard) => shard.plan.cases))].sort(([a], [b]) => a - b);
  if (cases.length < plan.suite.cases && !partial) {
    throw new InputError(
      'bad-option',
      `These shards hold ${formatCount(cases.length)} of the suite's ${formatCount(plan.suite.cases)} cases.`,
      'Add the missing shards, or give --partial.',
    );
  }
  return { ...plan, cases };
}

/** Each shard's contestant's row. Look-alikes are one model only if they answered different cases. */
function joinedRows(shards: Folder[]): Map<Contestant, Contestant> {
  const rows = new Map<Contestant, Contestant>();
  const covered = new Map<Contestant, Set<number>>();
  for (const { plan } of shards) {
    const places = plan.cases.map(([at]) => at);
    for (const own of plan.contestants) {
      const alike = [...covered.keys()].filter((row) => looksAlike(row, own));
      const row =
        alike.find(({ identity }) => identity === own.identity) ??
        alike.find((each) => !places.some((at) => covered.get(each)!.has(at))) ??
        own;
      rows.set(own, row);
      covered.set(row, new Set([...(covered.get(row) ?? []), ...places]));
    }
  }
  return rows;
}

/** An answer belongs to its prompt, which names the machine, so one case cannot have two. */
function requireSameQuestions(shards: Folder[]): void {
  const listedBy = groupBy(
    shards.flatMap((shard) => shard.plan.cases.map(([, id]) => ({ id, shard }))),
    ({ id }) => id,
  );
  for (const [id, own] of listedBy) {
    if (own.length < 2) continue;
    const [first, ...rest] = own.flatMap(({ shard }) => {
      const truth = shard.truth(id);
      return truth?.run ? { dir: shard.dir, question: truth.question } : [];
    });
    const odd = rest.find(({ question }) => question !== first!.question);
    if (odd === undefined) continue;
    throw new InputError(
      'bad-option',
      `${first!.dir} and ${odd.dir} both have the case ${id}, with other code or on another runtime or kind of machine, so one's answers would be lost.`,
      'To add a model, run bench on a copy of the first folder.',
    );
  }
}

function copy(shard: Folder, merged: Folder, rows: Map<Contestant, Contestant>): void {
  for (const [, id] of shard.plan.cases) {
    for (const variant of [null, ...shard.plan.shakes]) {
      const truth = shard.truth(id, variant);
      if (truth === undefined) continue;
      const kept = merged.truth(id, variant);
      // Of two folders with the same case, as when each had one model, the first one measures.
      const same = kept?.question === truth.question && kept.fingerprint === truth.fingerprint;
      if (!kept?.run || (truth.run && !same)) merged.putTruth(id, variant, truth);
      for (const slot of shard.slots(id, truth.question)) {
        const place = { ...slot, contestant: rows.get(slot.contestant)! };
        const [answer, known] = [shard.answer(slot), merged.answer(place)];
        if (answer && (known === undefined || known.errorKind === 'endpoint')) {
          merged.putAnswer(place, answer);
        }
      }
    }
  }
}
