/**
 * Lists what programs may rely on, one fact to a line. At a release, keep the list for the tests:
 * `npm run build && npx tsx scripts/interface.ts > test/fixtures/interface/VERSION.txt`.
 */
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import type { Command } from 'commander';
import * as z from 'zod';
import manifest from '../package.json';
import { TOOLS } from '../src/agents/tools';
import { createProgram } from '../src/cli/program';
import { EXIT } from '../src/cli/exit';
import { Run } from '../src/core/run';
import { Review } from '../src/review/format';
import { Study } from '../src/study/study';

const ROOT = path.join(__dirname, '..');

interface Schema {
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema | boolean;
  prefixItems?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

function schemaFacts(at: string, schema: Schema | boolean | undefined): string[] {
  if (typeof schema !== 'object') return [];
  const values = schema.enum ?? ('const' in schema ? [schema.const] : []);
  return [
    ...[schema.type ?? []].flat().map((type) => `${at}: ${type}`),
    ...values.map((value) => `${at} = ${JSON.stringify(value)}`),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, one]) =>
      schemaFacts(`${at}.${name}`, one),
    ),
    ...schemaFacts(`${at}.*`, schema.additionalProperties),
    ...[schema.items, ...(schema.prefixItems ?? [])].flatMap((one) => schemaFacts(`${at}[]`, one)),
    ...(schema.anyOf ?? schema.oneOf ?? []).flatMap((one) => schemaFacts(at, one)),
  ];
}

const zodFacts = (at: string, schema: z.ZodType): string[] =>
  schemaFacts(at, z.toJSONSchema(schema, { unrepresentable: 'any' }) as Schema);

/** For JSON that has no schema: the fields of a sample. */
function sampleFacts(at: string, value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => sampleFacts(`${at}[]`, item));
  if (value === null) return [at];
  if (typeof value !== 'object') return [at, `${at}: ${typeof value}`];
  // Any estimate may be null, so their fields are listed once for all.
  const owner = 'low' in value ? 'bench estimate' : at;
  return [
    at,
    ...Object.entries(value).flatMap(([name, one]) => sampleFacts(`${owner}.${name}`, one)),
  ];
}

function cliFacts(parent: string, command: Command): string[] {
  const at = `${parent}${command.name()}`;
  return [
    at,
    ...command.registeredArguments.map((_, index) => `${at} argument ${index + 1}`),
    ...command.options.flatMap(({ long, short, required, argChoices = [], defaultValue }) => [
      ...[long, short].flatMap((flag) => (flag ? `${at} ${flag}${required ? ' VALUE' : ''}` : [])),
      ...argChoices.map((choice) => `${at} ${long} ${choice}`),
      ...(defaultValue === undefined ? [] : [`${at} ${long} is ${JSON.stringify(defaultValue)}`]),
    ]),
    ...command.commands.flatMap((child) => cliFacts(`${at} `, child)),
  ];
}

function editorFacts(): string[] {
  const { commands, configuration, customEditors, debuggers, colors, languageModelTools, views } =
    manifest.contributes;
  const settings = configuration.flatMap(({ properties }) => Object.entries(properties));
  return [
    ...commands.map(({ command }) => `command ${command}`),
    ...settings.flatMap(([name, schema]) => schemaFacts(`setting ${name}`, schema as Schema)),
    ...customEditors.map(({ viewType }) => `editor ${viewType}`),
    ...views.foretrace.map(({ id }) => `view ${id}`),
    ...colors.map(({ id }) => `colour ${id}`),
    ...languageModelTools.map(({ name }) => `editor tool ${name}`),
    ...debuggers.flatMap(({ type, configurationAttributes }) =>
      schemaFacts(`launch ${type}`, configurationAttributes.launch),
    ),
  ];
}

export function interfaceFacts(): string[] {
  const program = createProgram();
  const score = ['dist/cli.js', 'score', 'test/fixtures/formats/bench-1', '--json'];
  const figures = execFileSync(process.execPath, score, { cwd: ROOT, stdio: 'pipe' }).toString();
  const facts = [
    ...cliFacts('', program),
    ...Object.entries(EXIT).map(([name, code]) => `exit ${code} ${name}`),
    ...editorFacts(),
    ...TOOLS.flatMap(({ name, input }) => zodFacts(`tool ${name}`, input)),
    ...zodFacts('run', Run),
    ...zodFacts('review', Review),
    // Its runs are as above.
    ...zodFacts('study', Study).filter((fact) => !/\.(run|runs\[\]|original|control)\./.test(fact)),
    ...sampleFacts('bench', JSON.parse(figures)),
  ];
  return [...new Set(facts)].sort();
}

if (require.main === module) console.log(interfaceFacts().join('\n'));
