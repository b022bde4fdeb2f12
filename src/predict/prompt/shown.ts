/** The record of what a prompt showed, and of the names whose values it did not give. */
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Argument } from '../../core/actual';
import { cellsOf } from '../../core/cells';
import { CodeMap } from '../../core/code-map';
import { linesAt } from '../../core/gate/reliance';
import type { Shown } from '../../core/prediction';
import type { Run } from '../../core/run';
import { isWholeScript } from '../../core/script';
import { entryOf } from '../../core/terms';
import { boundBy, changedBy, codeOf, namesIn, wordsOf } from '../../core/words';
import type { Sliced } from './code';
import { projectImports } from './imports';
import { EXPORTED, isExports, isImport, isOnlyImport } from './parts';
import { isPython } from './prose';
import { HANDED } from './references';
import { unshownInputs } from './script-inputs';
import { surroundings } from './surroundings';

/** Code that gives names their values. */
interface Definition {
  defines: string[];
  words: string[];
  /** Its names hold data. Otherwise they are functions, which matter only to code that ran untraced. */
  isData: boolean;
}

const READS_FILE = [
  'open(',
  'read_text(',
  'read_bytes(',
  'read_csv(',
  'readFile(',
  'readFileSync(',
];
const READS_DATABASE = ['objects', '_default_manager', 'cursor(', 'get_object_or_404('];
const READS_STDIN = ['input(', 'stdin', 'open(', 'readFileSync('];
const WRITES_FILE = /write(_text|_bytes|File)|open\(.*['"][wax]b?\+?['"]/;
const PRINTS = /^(print|console\.log)\(/m;
/** Of an exception only the class counts, and its name tells that. */
const EXCEPTION = /(Error|Exception|Warning)$/;
const SPECIAL_METHOD = /\.__(?!init__)\w+__$/;
/** Lines that give no value to code which ran to its end. */
const IDLE = /^\s*((debug|print|warn\w*|_?log\w*|console)(\.\w+)?\(|raise |throw ).*/gim;
/** `a.b = c = function`, whose body has not run for being assigned. */
const ONLY_A_FUNCTION = /^[\w$.\s=]+=\s*(async )?function\b[^]*\};?$/;
const CONSTRUCTOR = /\.(__init__|constructor)$/;
/** What a value depends on: something left out, in words, or random numbers. */
type Gap = string | typeof DRAWN;
const DRAWN = Symbol('drawn');

/**
 * `args` are as the prompt can give them, and `textChars` is where it cuts each other input.
 * `needsArguments`: they do not follow from the call, the set-up and the code that is shown.
 */
export function recordShown(
  run: Run,
  code: Sliced,
  args: Argument[],
  textChars: number,
): { shown: Shown; needsArguments: boolean } {
  const { target } = run;
  const scripts = [
    ['the preparation', target.prepare],
    ['the set-up', target.setup],
    ["the test's source", target.testSource],
  ] as const;
  const cutOff = (what: string): string => `the end of ${what}, which the prompt had to cut`;
  const map = new CodeMap(run.sources);
  const isWhole = isWholeScript(target);
  const cells = cellsOf(target);
  const main = cells.at(-1)?.file ?? target.file;
  const topLevel = code.parts.filter(
    ({ file, name, isClass }) => target.script && file === main && !name && !isClass,
  );
  const ranText =
    isWhole && run.actual.trace === null
      ? run.sources[0]!.text
      : (run.actual.trace?.hits ?? [])
          .flatMap(({ place }) => linesAt(map, place).map((line) => map.text(line)))
          .join('\n');

  // Each maps a name to what its value depends on. `data` holds those that a step may read.
  const [all, data] = [new Map<string, Gap>([['random', DRAWN]]), new Map<string, string>()];
  const add = (names: string[], what: Gap, isData = true): void => {
    for (const name of names) {
      if (!all.has(name)) all.set(name, what);
      // With a seed, no other run would show that an earlier cell's numbers are random.
      const said =
        what !== DRAWN ? what : cells.length > 0 && 'random numbers from an earlier cell';
      if (isData && said && !data.has(name)) data.set(name, said);
    }
  };

  const definitions: Definition[] = [];
  const functions = code.parts.filter(({ name }) => name !== null);
  // What these do is followed step by step.
  const traced = new Set(functions.flatMap(({ defines, ran }) => (ran ? defines : [])));
  const test = unshownTestFile(run, code.stepped);
  const imports = [{ file: target.file, text: target.setup ?? '' }, ...test]
    .flatMap(({ file, text }) => projectImports(target.root, file, text))
    .concat(code.imports);
  // Any other function is never meant by `x.name(`.
  const mayFollowDot = new Set([
    ...imports.flatMap(({ name, isMember }) => (isMember ? name : [])),
    ...code.parts.flatMap((part) => (part.name === null ? namesIn(codeOf(part.code)) : [])),
  ]);
  for (const part of code.parts) {
    const { name, defines, changes, whole, needed, file } = part;
    const cut = `code in ${file} that the prompt does not show`;
    if (name === null) {
      const names = [...defines, ...changes];
      if (isOnlyImport(part)) definitions.push(randomIn(part.code));
      // A script's own statements are followed step by step.
      else if (isWhole && whole && topLevel.includes(part)) continue;
      else if (whole && ONLY_A_FUNCTION.test(part.code)) {
        const called = defines.map((each) => `${each}(`);
        definitions.push({ defines: called, words: usesIn(part.code, file), isData: false });
      } else if (whole && !part.isClass)
        definitions.push({ defines: names, words: usesIn(part.code, file), isData: true });
      else if (needed && !isImport(part)) add(names, cut);
    } else if (!part.ran && !SPECIAL_METHOD.test(name)) {
      // A constructor is reached through its class, and a function that is only named decides nothing.
      const names = CONSTRUCTOR.test(name) ? (part.holder?.defines ?? []) : defines;
      const called = names.filter((each) => !traced.has(each)).map((each) => `${each}(`);
      // Its header holds types, which decide nothing.
      const words = usesIn(part.code.replace(/^[^]*?[:{]\n/, '').replace(IDLE, ''), file);
      if (whole) definitions.push({ defines: called, words, isData: false });
      else if (needed) add([...called, ...called.map(nameIn).map(handed)], cut, false);
      else if (!part.isMember)
        add(
          called.map((call) => (mayFollowDot.has(call.slice(0, -1)) ? call : bare(call))),
          cut,
          false,
        );
    }
  }
  // Once the set-up has given a name a value, it means that and not the project's.
  const bound = new Set<string>();
  const asMeant = (word: string): string => {
    const name = nameIn(word);
    // What the set-up hands on may be called there.
    return bound.has(name) ? own(name) : word === handed(name) ? `${name}(` : word;
  };
  for (const [what, text] of scripts) {
    let end = 0;
    for (const statement of statementsOf(text ?? '')) {
      const { binds, ...definition } = definitionOf(statement, target.file);
      definition.words = definition.words.map(asMeant);
      for (const name of binds) bound.add(name);
      definition.defines.push(...definition.defines.map(own));
      if ((end += statement.length) <= textChars) definitions.push(definition);
      else add(definition.defines, cutOff(what));
    }
  }

  const isShown = new Set(
    code.parts.flatMap((part) => (part.whole && !isImport(part) ? part.defines : [])),
  );
  // What a file that took steps has and the prompt lacks is recorded above.
  const isKnown = (file: string, name: string): boolean => {
    const parts = code.parts.filter((part) => part.file === file);
    const named = parts.filter(({ defines }) => defines.includes(name));
    const exported = parts.filter(({ defines }) => defines.includes(EXPORTED));
    const isCutInside = parts.some(({ holder, needed }) => needed && isExports(holder));
    return (
      code.stepped.includes(file) ||
      named.some(({ whole }) => whole) ||
      (named.length === 0 && !isCutInside && exported.some(({ whole }) => whole))
    );
  };
  for (const { local, name, file } of imports) {
    if (isKnown(file, name) || isShown.has(name) || EXCEPTION.test(name)) continue;
    const what = `${name} in ${file}, which the prompt does not show`;
    const named = code.parts.filter((part) => part.file === file && part.defines.includes(name));
    // A step that called such a function would have led to steps of its own.
    const isFunction = named.length > 0 && named.every((part) => part.name !== null);
    add(
      [isFunction ? `${local}(` : local],
      what,
      !isFunction || run.actual.trace?.recorder !== 'probe',
    );
  }
  if (code.isAbridged) add(['__doc__'], 'a docstring, which the prompt does not show');
  for (const { file, text } of test) {
    const left = statementsOf(text).filter(
      (statement) =>
        !/^(import|from|@)/.test(statement) && !target.testSource?.includes(statement.trim()),
    );
    const names = left.flatMap((statement) => definitionOf(statement, file).defines);
    add(names, `code in ${file} that the prompt does not show`, false);
  }
  for (const { file, function: name } of run.actual.trace?.unseen ?? []) {
    if (name !== null && !code.stepped.includes(file))
      add([`${name.split('.').at(-1)}(`], `${name} in ${file}, which the prompt does not show`);
  }

  const given = [target.call, target.prepare, target.setup, target.testSource].join('\n');
  if (target.realDatabase) add(READS_DATABASE, 'the database, which the prompt does not show');
  if ((target.stdin?.length ?? 0) > textChars) add(READS_STDIN, cutOff('the standard input'));
  if (target.script || cells.length > 0) {
    // What leads up to a function's first call takes no steps, and nor do a notebook's earlier cells.
    const texts = [isWhole ? ranText : run.sources[0]!.text, ...cells.map(({ text }) => text)];
    const reading = cells.length > 0 ? [...texts, ranText, given] : texts;
    for (const { words, what } of unshownInputs(target, reading.join('\n')))
      add(
        words.filter((word) => !isShown.has(nameIn(word))),
        what,
      );
  } else if (!target.stdin && !WRITES_FILE.test(`${given}\n${ranText}`)) {
    const readers = READS_FILE.filter((word) => !isShown.has(word.slice(0, -1)));
    add(readers, 'a file that the prompt does not show');
  }
  for (const { word, what } of surroundings(
    code.parts
      .filter(isImport)
      .map((part) => part.code)
      .join('\n'),
    given,
  ))
    if (!isShown.has(word.replace('(', ''))) add([word], `${what}, which the prompt does not show`);
  if (entryOf(run) === 'paused') {
    for (const { name } of args.filter(({ cut }) => cut)) add([name], cutOff(name));
    for (const name of target.withheld ?? []) add([name], `${name}, which the model was not given`);
  }

  const dependsOn = (words: string[]): Gap | undefined => {
    const found = words.flatMap((word) => all.get(word) ?? []);
    return found.find((what) => what !== DRAWN) ?? found[0];
  };
  for (let size = 0; size < all.size;) {
    size = all.size;
    for (const { defines, words, isData } of definitions) {
      const what = dependsOn(words);
      if (what !== undefined) add(defines, what, isData);
    }
  }

  const leadUp = isWhole ? '' : topLevel.map((part) => part.code).join('\n');
  const entry = target.call ?? target.testSource ?? leadUp;
  // Python cuts a test's long parameters itself.
  const isCut =
    !target.script && (entry.length > textChars || /^# This run's parameters: .*…/m.test(entry));
  // A fixture calls the project's functions untraced, but an expression cannot.
  const followed = new Set(
    (target.call === null ? [] : functions)
      .flatMap(({ defines, holder }) => [...defines, ...(holder?.isClass ? holder.defines : [])])
      .flatMap((name) => [name, `${name}(`]),
  );
  const what = isCut
    ? cutOff(target.call === null ? 'the test' : 'the call')
    : dependsOn(
        usesIn(entry, target.file)
          .map(asMeant)
          .filter((word) => !followed.has(word.trim())),
      );
  // A test's fixtures, and what it does before the call, take no steps that are asked for.
  const needsArguments =
    what !== undefined || ['paused', 'call-in-test', 'call-in-script'].includes(entryOf(run));
  const inFull = (needsArguments ? args : [])
    .filter(({ value, cut }) => !cut && !/<\w/.test(value))
    .map(({ name }) => name);
  const matters = what !== undefined && (what !== DRAWN || args.some(({ cut }) => cut));
  const read = new Set(wordsOf(ranText));
  const printing = code.parts.find(
    (part) => isWhole && !part.whole && !part.name && !part.holder && PRINTS.test(part.code),
  );
  const shown: Shown = {
    lines: code.lines,
    unknown: [...data].flatMap(([name, what]) => (read.has(name) ? [{ name, what }] : [])),
    inFull,
    ...(printing && {
      printing: `what ${printing.file} prints as it loads, which the prompt does not show`,
    }),
    ...(matters && {
      input:
        what === DRAWN
          ? { what: 'random input, which the prompt had to cut', sizeKnown: true }
          : { what, sizeKnown: false },
    }),
  };
  return { shown, needsArguments };
}

/** A statement ends where the next line that is not indented begins. */
const statementsOf = (text: string): string[] =>
  text.split(/(?<=\n)(?=[^\s)\]}])|(?<=; )(?=\w+ =)/);

/** An import passes nothing on, unless it brings random numbers. */
function randomIn(text: string): Definition {
  const words = wordsOf(text);
  return words.includes('random')
    ? { defines: words, words: ['random'], isData: false }
    : { defines: [], words: [], isData: false };
}

/** The words for a call with no dot before it, a name that is an argument, and the set-up's own variable. */
const handed = (name: string): string => `,${name}`;
const bare = (call: string): string => ` ${call}`;
const nameIn = (word: string): string => word.replace(/^[ ,]|\($/g, '');
const own = (name: string): string => `=${name}`;

/** Its words, but for those that only label an argument, or a value in a JavaScript object. */
function usesIn(text: string, file: string): string[] {
  const label = isPython(file) ? /(?<=[(,]\s*)\w+=(?!=)/g : /(?<=[{,]\s*)[\w$]+:/g;
  const code = codeOf(text).replace(label, '');
  const calls = code.match(/(?<![\p{L}\d_$.])[\p{L}_$][\p{L}\d_$]*\(/gu) ?? [];
  return [...wordsOf(code), ...calls.map(bare), ...(code.match(HANDED) ?? []).map(handed)];
}

/** `binds`: the names that it gives new values, whatever they were. */
function definitionOf(text: string, file: string): Definition & { binds: string[] } {
  const words = usesIn(text, file);
  const declared = /^\s*(?:(?:export|async) )*(?:def|function\*?|class) ([\p{L}\d_$]+)/u.exec(text);
  if (declared) {
    const [name] = declared.slice(1) as [string];
    const used = words.filter((word) => nameIn(word) !== name);
    return { defines: [name], binds: [name], words: used, isData: false };
  }
  if (/^\s*(import |from |sys\.path\b)/.test(text)) return { ...randomIn(text), binds: [] };
  // A keyword argument on a line of its own defines nothing.
  const lines = codeOf(text)
    .split('\n')
    .filter((line) => !/^\s+\w+=\S/.test(line));
  const binds = /\brequire\(/.test(text) ? [] : boundBy(lines[0] ?? '');
  // What stands before the `=` is not read.
  const read = usesIn(text.replace(/^(?:const |let |var )?[\w$]+ ?=(?!=)/, ''), file);
  return { defines: lines.flatMap(changedBy), binds, words: read, isData: true };
}

/** The test's file, if it took no step, and so only the test itself is in the prompt. */
function unshownTestFile({ target }: Run, stepped: string[]): { file: string; text: string }[] {
  const [file, title] = target.test?.split('::') ?? [];
  if (!file || !title || stepped.includes(file)) return [];
  const where = path.resolve(target.root, file);
  return existsSync(where) ? [{ file, text: readFileSync(where, 'utf8') }] : [];
}
