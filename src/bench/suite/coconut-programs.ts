/** CoCoNUT's advanced set: whole programs, in a folder for each topic. Users fetch it themselves. */
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { codeOf } from '../../core/words';
import { readUserText, realPath } from '../../host/files';
import type { Case } from './case';

const TOPICS = { Recursion: 'recursion', OOP: 'objects', Concurrency: 'concurrency' };
const PROGRAM = /^(.+)_trace_(\d+)\.py$/;
/** It has a shell list the machine's processes, so its output is no fact about the program. */
const LEFT_OUT = 'determine-if-only-one-instance-is-running';

/** The paper's tracer ran each program among its own imports, and many rely on those. */
const ASSUMED = {
  modules: 'asyncio collections concurrent.futures io random sys threading time'.split(' '),
  members: {
    collections: ['defaultdict'],
    queue: ['Queue'],
    threading: ['Lock', 'Semaphore', 'Thread'],
    typing: ['Callable', 'List', 'Optional', 'TextIO'],
    'urllib.parse': ['urlparse'],
  },
};

function assumedImports(source: string): string | undefined {
  const code = source.split('\n').map(codeOf).join('\n');
  const lacks = (name: string, use: string): boolean =>
    new RegExp(String.raw`(?<![\w.]|from )${name}${use}`).test(code) &&
    !new RegExp(String.raw`^\s*(?:(?:from \S+ )?import (?:.*, ?)?|class )${name}\b`, 'm').test(
      code,
    );
  const modules = ASSUMED.modules.filter((name) => lacks(name, String.raw`\.\w`));
  const lines = [
    ...modules.map((name) => `import ${name}`),
    ...Object.entries(ASSUMED.members).flatMap(([module, names]) => {
      const lacked = names.filter((name) => lacks(name, String.raw`\b`));
      return lacked.length > 0 ? `from ${module} import ${lacked.join(', ')}` : [];
    }),
  ];
  return lines.join('\n') || undefined;
}

/** `given` is the repository, or any folder on the way to a topic's programs. */
function folderOf(given: string, topic: string): string | undefined {
  const parts = ['Dataset', 'Advanced', 'Test', `${topic}_prepared`, 'Python'];
  return [...parts.map((_, at) => path.join(given, ...parts.slice(at))), given].find(
    (folder) => realPath(folder).endsWith(path.join(...parts.slice(-2))) && existsSync(folder),
  );
}

function programsIn(folder: string, topic: string): Case[] {
  return readdirSync(folder)
    .sort()
    .flatMap((file) => {
      const [, name, nth] = PROGRAM.exec(file) ?? [];
      if (name === undefined || name === LEFT_OUT) return [];
      const source = readUserText(path.join(folder, file), 'program', LIMITS.sourceBytes);
      const [task, setup] = [`${topic}/${name}`, assumedImports(source)];
      return { id: `${task}#${nth}`, source, language: 'python', setup, script: true, task, topic };
    });
}

export function coconutPrograms(given: string): Case[] {
  const cases = Object.entries(TOPICS).flatMap(([named, topic]) => {
    const folder = folderOf(given, named);
    return folder === undefined ? [] : programsIn(folder, topic);
  });
  if (cases.length > 0) return cases;
  throw new InputError(
    'bad-file',
    `${given} is a folder, and does not hold CoCoNUT's Dataset/Advanced/Test.`,
    "Name a suite's file, or your copy of CoCoNUT's repository.",
  );
}
