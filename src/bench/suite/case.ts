import path from 'node:path';
import { orNothing } from '../../core/errors';
import { abbreviate } from '../../core/format';
import { Invocation, loadingIn, type Loading } from '../../core/invocation';
import { withPlainLineEndings } from '../../host/files';
import type { Language } from '../../languages/language';
import { LANGUAGES, languageToRun } from '../../languages/registry';
import { RecordFault, textField, type Fields } from '../records';

/** One line of a suite. It has one of `file` and `source`, and one of `call`, `test` and `script`. */
export interface Case extends Loading {
  id: string;
  /** Relative to the suite's folder, as `root` and `envFile` are. */
  file?: string;
  source?: string;
  language: string;
  setup?: string;
  call?: string;
  test?: string;
  script?: true;
  args?: string[];
  cell?: number;
  function?: string;
  stdin?: string;
  /** The cases of one task are averaged together. By default, those of one function. */
  task?: string;
  /** Tasks of one family stay on one side of a fine-tuning split. */
  family?: string;
  topic?: string;
}

export interface Suite {
  name: string;
  /** What its `file`s are relative to. */
  dir: string;
  cases: Case[];
}

/** Names for a dialect, which its language tells apart by the file's extension. */
const DIALECTS = new Map([['typescript', 'ts']]);

/** The language that a suite names, and the extension that its inline source gets. */
export function dialectOf(name: string): { language: Language; extension: string } | undefined {
  const named = LANGUAGES.find(({ id }) => id === name);
  if (named) return { language: named, extension: named.extensions[0]! };
  const extension = `.${DIALECTS.get(name) ?? name}`;
  const language = LANGUAGES.find(({ extensions }) => extensions.includes(extension));
  return language && { language, extension };
}

export function caseOf(fields: Fields): Case {
  const text = (name: string): string | undefined => {
    const value = textField(fields, name);
    return value && withPlainLineEndings(value);
  };
  const word = (name: string): string | undefined => text(name)?.trim();
  const [id, file, source] = [word('id'), word('file')?.replaceAll('\\', '/'), text('source')];
  const [call, test] = [word('call'), word('test')];
  if (id === undefined) throw new RecordFault('has no "id"');
  exactlyOne({ file, source });
  const [script, args] = [isScript(fields), argumentsOf(fields)];
  const cell = word('cell') === undefined ? undefined : Number(word('cell'));
  if (!Invocation.shape.cell.safeParse(cell).success)
    throw new RecordFault('has a "cell" that is not a whole number from 1');
  exactlyOne({ call, test, script: script || (cell && !call) });
  if (args && !script) throw new RecordFault('has "args", but is not a "script"');
  return {
    id,
    file,
    source,
    language: languageFor(word('language')?.toLowerCase(), file),
    setup: text('setup'),
    call,
    test,
    script,
    args,
    cell,
    function: word('function'),
    stdin: text('stdin'),
    task: word('task'),
    family: word('family'),
    topic: word('topic'),
    ...loadingIn({ prepare: text('prepare'), root: word('root'), envFile: word('envFile') }),
  };
}

function isScript({ script = false }: Fields): true | undefined {
  const said = typeof script === 'string' ? script.trim() : JSON.stringify(script);
  if (/^(true|yes|1)$/i.test(said)) return true;
  if (/^(false|no|0|)$/i.test(said)) return undefined;
  throw new RecordFault('has a "script" that is neither true nor false');
}

/** A table's cell holds the list as JSON, or else plain words. */
function argumentsOf({ args = [] }: Fields): string[] | undefined {
  const read = (text: string): unknown =>
    /["'[]/.test(text) ? orNothing<unknown>(() => JSON.parse(text)) : (text.match(/\S+/g) ?? []);
  const words = typeof args === 'string' ? read(args) : args;
  const isWord = (word: unknown): boolean => typeof word === 'string' || typeof word === 'number';
  if (!Array.isArray(words) || !words.every(isWord))
    throw new RecordFault('has "args" that are not a list such as ["--top", "2"]');
  return words.length > 0 ? words.map(String) : undefined;
}

function exactlyOne(choices: Record<string, unknown>): void {
  const quoted = (name: string): string => `"${name}"`;
  const names = Object.keys(choices);
  const [first, second] = names.filter((name) => choices[name]).map(quoted);
  if (!first) throw new RecordFault(`has neither ${names.map(quoted).join(' nor ')}`);
  if (second) throw new RecordFault(`has both ${first} and ${second}`);
}

function languageFor(name: string | undefined, file: string | undefined): string {
  const own = file === undefined ? undefined : languageToRun(file);
  if (file !== undefined && own === undefined) {
    throw new RecordFault(`names ${path.basename(file)}, a kind of file that Foretrace cannot run`);
  }
  if (name === undefined) {
    if (own) return own.id;
    throw new RecordFault('has a "source" but no "language"');
  }
  const named = dialectOf(name)?.language;
  if (named === undefined) {
    const known = [...LANGUAGES.map(({ id }) => id), ...DIALECTS.keys()].join(', ');
    throw new RecordFault(`has the language "${abbreviate(name, 40)}", which is none of ${known}`);
  }
  if (own && own !== named) throw new RecordFault(`calls ${file} ${name}, but it is ${own.name}`);
  return name;
}
