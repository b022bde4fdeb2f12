/** The calls that a file's tests make of the project's functions, for a benchmark's suite. */
import type * as t from '@babel/types';
import type { Scope } from '../../../../core/vocabulary';
import { isTestFile } from '../../source/find-tests';
import { ANONYMOUS } from '../../source/names';
import { parseSource } from '../../source/parse';
import { planOf } from '../../source/plan';
import { now } from '../clock';
import { measure } from '../measure';
import type { Unit } from '../runtime';
import { CLOSES, KINDS, OPENS, STEP } from '../site-kinds';
import { describe } from '../values/describe';

const [CALLS_PER_TEST, CALLS_PER_FUNCTION, LOOKS_PER_TEST] = [8, 100, 50];
const VALUE_CHARS = 400;

/** Any sign that code can reach files, processes or the network. A false alarm only costs time. */
const REACHES_OUT =
  /\b(?:require\(|from|import\(?)\s*['"](?!\.|(?:node:)?(?:assert|events|path|url|util)\b)|\bprocess\.(?!env)|\b(?:fetch|WebSocket)\(/;
const MOCKS = /mock|stub|spy/i;

interface Watched {
  file: string;
  name: string;
  /** Null unless the file's scope can call it with a plain list of arguments. */
  parameters: string[] | null;
  /** Its steps would be counted only as far as its first pause. */
  suspends: boolean;
  steps: number;
  sent: Set<string>;
}

type Steps = Record<Scope, number>;

/** A call under way, or one that has ended and has its `lines`. */
interface Call {
  watched: Watched;
  before: Steps;
  lines?: Steps;
}

/** What one test did with a function. */
interface Use {
  first: Call;
  looks: number;
  calls: Map<string, Call>;
}

function parameterOf(node: t.Node): string | null {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'AssignmentPattern') return parameterOf(node.left);
  return node.type === 'RestElement' && node.argument.type === 'Identifier'
    ? `...${node.argument.name}`
    : null;
}

function watchedIn({ name: file, file: absolute, text, declared }: Unit): (Watched | null)[] {
  return planOf(parseSource(text, absolute), text).functions.map(({ node, item }) => {
    if (node.type === 'StaticBlock' || item.name.includes(ANONYMOUS)) return null;
    const names = node.params.map(parameterOf);
    const callable = item.parent === null && declared.includes(item.name);
    const parameters = callable && names.every((name) => name !== null) ? names : null;
    const suspends = Boolean(node.async || node.generator);
    return { file, name: item.name, parameters, suspends, steps: 0, sent: new Set() };
  });
}

function callOf({ name, parameters }: Watched, read: (name: string) => unknown): string | null {
  const texts = parameters?.map((parameter) => {
    const spread = parameter.startsWith('...');
    const { value, literal, cut } = describe(read(parameter.slice(spread ? 3 : 0)), VALUE_CHARS);
    return !literal || cut ? null : spread ? value.slice(1, -1) : value;
  });
  if (texts === undefined || texts.includes(null)) return null;
  while (texts.at(-1) === 'undefined' || texts.at(-1) === '') texts.pop();
  return `${name}(${texts.join(', ')})`;
}

interface Site {
  watched: Watched | null;
  file: { steps: number };
  kind: number;
  names?: string[];
}

measure<'extract'>('values', ({ request, channel }) => {
  const members = { reading: false };
  const sites: Site[] = [];
  const uses = new Map<Watched, Use>();
  const [stack, tested] = [[] as Call[], new Set<string>()];
  let entering: Call | null = null;
  let test: string | null = null;
  let [running, sealed, passed, began, ended, steps] = [false, true, true, 0, 0, 0];

  function enter(watched: Watched, file: Site['file']): void {
    const call = { watched, before: { project: steps, file: file.steps, function: watched.steps } };
    if (!watched.suspends) stack.push(call);
    if (!uses.has(watched)) uses.set(watched, { first: call, looks: 0, calls: new Map() });
    entering = call;
  }

  function leave(watched: Watched, file: Site['file']): void {
    if (stack.at(-1)?.watched !== watched) return;
    const call = stack.pop()!;
    call.lines = {
      project: steps - call.before.project,
      file: file.steps - call.before.file,
      function: watched.steps - call.before.function,
    };
  }

  function look(call: Call, read: (name: string) => unknown): void {
    const { watched } = call;
    const use = uses.get(watched)!;
    const enough = use.calls.size >= CALLS_PER_TEST || watched.sent.size >= CALLS_PER_FUNCTION;
    if (++use.looks > LOOKS_PER_TEST || enough) return;
    const text = callOf(watched, read);
    if (text !== null && !watched.sent.has(text)) use.calls.set(text, call);
  }

  function report(): void {
    if (test === null) return;
    // A table's test is measured on its first row.
    const isFirstRow = !tested.has(test);
    for (const [{ file, name, sent }, { first, calls }] of uses) {
      const where = { file, function: name };
      if (isFirstRow) channel.send({ type: 'reached', ...where, test, lines: first.lines });
      for (const [call, { lines }] of sealed ? calls : []) {
        sent.add(call);
        channel.send({ type: 'call', ...where, call, setup: '', lines });
      }
    }
    // Of tests that run at the same time, one may not have ended when the next begins.
    if (isFirstRow && ended >= began)
      channel.send({ type: 'tested', test, seconds: (ended - began) / 1000, passed });
    tested.add(test);
    uses.clear();
    [test, entering, stack.length] = [null, null, 0];
  }

  return {
    members,
    loaded(unit) {
      const isTest = unit.file === request.file || isTestFile(unit.name);
      sealed &&= !(isTest ? MOCKS : REACHES_OUT).test(unit.text);
      if (isTest) return;
      const [functions, file] = [watchedIn(unit), { steps: 0 }];
      unit.sites.forEach(({ kind, owner, names }, at) => {
        const watched = functions[owner] ?? null;
        sites[unit.first + at] = {
          watched,
          file,
          kind: kind === 'resume' ? 0 : KINDS[kind],
          names,
        };
      });
    },
    step(number, readers?: (() => unknown)[]) {
      const site = members.reading ? sites[number] : undefined;
      if (site === undefined) return;
      const { watched, file, kind, names } = site;
      if (watched && kind & OPENS) enter(watched, file);
      if (watched && kind & CLOSES) leave(watched, file);
      if (kind & STEP) {
        steps++;
        file.steps++;
        if (watched) watched.steps++;
      }
      // A function's first step sees its parameters as they were given.
      if (entering?.watched !== watched || names === undefined) return;
      const call = entering;
      entering = null;
      look(call, (name) => readers![names.indexOf(name)]?.());
    },
    importing: (active) => (members.reading = running && !active),
    nextTest(id) {
      report();
      test = id;
    },
    begin() {
      began = now();
      members.reading = running = true;
    },
    end({ kind }) {
      [ended, passed] = [now(), kind === 'returned'];
      members.reading = running = false;
    },
    report,
  };
});
