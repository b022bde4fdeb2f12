import { readdirSync } from 'node:fs';
import path from 'node:path';
import { seededRandom } from '../../core/random';
import { readUserText } from '../../host/files';
import { shippedFile } from '../../host/locations';
import { LIMITS } from '../../core/limits';
import { findLanguage } from '../../languages/registry';
import type { Case } from '../suite/case';
import { ARGUMENTS, type Arguments } from './arguments';
import { Draw, type Value } from './draw';
import { HARD_ARGUMENTS } from './hard-arguments';
import { BUILTIN, BUILTIN_SEED, TIERS, type BuiltinOptions, type Tier } from '../options';

/** One program of each topic in each language, and no program twice. */
const QUICK = [
  ...['triangle-kind', 'first-fit', 'count-climbs', 'cache-misses', 'queue-total'],
  ...['stack-machine', 'checksum-blocks', 'join-rows'],
  ...['tennis-score', 'merge-intervals', 'quick-select', 'edit-text', 'callback-order'],
  ...['open-all', 'snapshots', 'running-median'],
];

/** A tier has those programs of its folder that it has arguments for. */
const PROGRAMS: Record<Tier, { folder: string; calls: Record<string, Arguments | undefined> }> = {
  builtin: { folder: '', calls: ARGUMENTS },
  'builtin:quick': {
    folder: '',
    calls: Object.fromEntries(QUICK.map((family) => [family, ARGUMENTS[family]])),
  },
  'builtin:hard': { folder: 'hard', calls: HARD_ARGUMENTS },
};

/** LANGUAGE/TOPIC/ENTRY.EXT in a tier's folder, where ENTRY is also the function to call. */
const PROGRAM = /^(\w+)\/(\w+)\/(\w+)\.\w+$/;

const kebab = (name: string): string =>
  name.replace(/[A-Z]/g, '-$&').replaceAll('_', '-').toLowerCase();

const literal = (value: Value): string =>
  Array.isArray(value) ? `[${value.map(literal).join(', ')}]` : JSON.stringify(value);

/**
 * Each program at each size. A case's arguments depend only on its program, the seed and its size.
 * Sources are inlined, so that no folder's name tells a model what the trap is.
 */
export function builtinCases(options: BuiltinOptions = {}, tier: Tier = BUILTIN): Case[] {
  const { seed = BUILTIN_SEED, sizes = TIERS[tier].sizes } = options;
  const { folder, calls } = PROGRAMS[tier];
  const root = path.join(shippedFile('suites'), folder);
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).map((file) =>
    file.replaceAll('\\', '/'),
  );
  return files.sort().flatMap((file) => {
    const [, language, topic, entry] = PROGRAM.exec(file) ?? [];
    // Windows may leave a desktop.ini or a Thumbs.db among them.
    if (language === undefined || entry === undefined || !findLanguage(file)) return [];
    const family = kebab(entry);
    const draw = calls[family];
    if (draw === undefined) return [];
    const source = readUserText(path.join(root, file), 'program', LIMITS.sourceBytes);
    const task = `${language}/${family}`;
    return [...new Set(sizes)].map((size) => {
      const values = draw(new Draw(seededRandom(`${seed} ${family} ${size}`)), size);
      const call = `${entry}(${values.map(literal).join(', ')})`;
      return { id: `${task}/${size}`, language, source, call, task, family, topic };
    });
  });
}
