/** The calls that one test makes of the project's functions, for a benchmark's suite. */
import type * as t from '@babel/types';
import { isTestFile } from '../../source/find-tests';
import { ANONYMOUS } from '../../source/names';
import { parseSource } from '../../source/parse';
import { planOf } from '../../source/plan';
import { now } from '../clock';
import { measure } from '../measure';
import type { Unit } from '../runtime';
import { describe } from '../values/describe';

const CALLS_PER_FUNCTION = 8;
const LOOKS_PER_FUNCTION = 50;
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
  looks: number;
  calls: Set<string>;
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
    return { file, name: item.name, parameters, looks: 0, calls: new Set() };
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

measure<'extract'>('values', ({ request, channel }) => {
  const members = { reading: false };
  const sites: { watched: Watched; opens: boolean; names?: string[] }[] = [];
  const reached = new Set<Watched>();
  let entering: Watched | null = null;
  let [running, sealed, passed, began, ended] = [false, true, true, 0, 0];

  return {
    members,
    loaded(unit) {
      const isTest = unit.file === request.file || isTestFile(unit.name);
      sealed &&= !(isTest ? MOCKS : REACHES_OUT).test(unit.text);
      const functions = isTest ? [] : watchedIn(unit);
      unit.sites.forEach(({ kind, owner, names }, at) => {
        const watched = functions[owner];
        if (watched) sites[unit.first + at] = { watched, opens: kind.startsWith('enter'), names };
      });
    },
    step(number, readers?: (() => unknown)[]) {
      const site = members.reading ? sites[number] : undefined;
      if (site === undefined) return;
      const { watched, opens, names } = site;
      if (opens) reached.add((entering = watched));
      // A function's first step sees its parameters as they were given.
      if (entering !== watched || names === undefined) return;
      entering = null;
      if (++watched.looks > LOOKS_PER_FUNCTION || watched.calls.size >= CALLS_PER_FUNCTION) return;
      const call = callOf(watched, (name) => readers![names.indexOf(name)]?.());
      if (call !== null) watched.calls.add(call);
    },
    importing: (active) => (members.reading = running && !active),
    begin() {
      began = now();
      members.reading = running = true;
    },
    end({ kind }) {
      [ended, passed] = [now(), kind === 'returned'];
      members.reading = running = false;
    },
    report() {
      const { test } = request.entry;
      for (const { file, name, calls } of reached) {
        channel.send({ type: 'reached', file, function: name, test });
        for (const call of sealed ? calls : []) {
          channel.send({ type: 'call', file, function: name, call, setup: '' });
        }
      }
      channel.send({ type: 'tested', test, seconds: (ended - began) / 1000, passed });
    },
  };
});
