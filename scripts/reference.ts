/** Writes docs/reference.md from the manifest and the command line's own definitions. */
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { format } from 'prettier';
import { createProgram } from '../src/cli/program';
import { ERROR_CODES } from '../src/core/errors';
import { codeSpan, markdownBlocks, markdownTable } from '../src/document/markdown-text';
import { GROUPS } from '../src/editor/more/groups';

interface Setting {
  default?: unknown;
  description?: string;
  markdownDescription?: string;
  enum?: string[];
  scope?: string;
}

interface Contributions {
  commands: { command: string; title: string }[];
  menus: { commandPalette: { command: string; when: string }[] };
  keybindings: { command: string; key: string }[];
  configuration: { title?: string; properties: Record<string, Setting> }[];
  colors: { id: string; description: string }[];
}

export const REFERENCE = path.join(__dirname, '../docs/reference.md');

/** Descriptions are the project's own Markdown, less the links that only the editor can follow. */
const prose = (text = ''): string =>
  text
    .replace(/\[([^\]]+)\]\(command:[^)]*\)/g, '**$1**')
    .replace(/`#([\w.]+)#`/g, '`$1`')
    .replace(/(`[^`]*`)|[|<]/g, (found, code?: string) => code ?? `\\${found}`)
    .replace(/\s+/g, ' ');

function placeOf(id: string, { commandPalette }: Contributions['menus']): string {
  const group = GROUPS.find(({ commands }) => id.replace('foretrace.', '') in commands);
  if (group) return `More Commands: ${group.heading.toLowerCase()}`;
  const when = commandPalette.find(({ command }) => command === id)?.when;
  return when === 'false' ? 'A row in Runs' : when ? 'Palette, when it applies' : 'Palette';
}

function commandRows({ commands, keybindings, menus }: Contributions): string[][] {
  const keyOf = (id: string): string =>
    keybindings
      .find(({ command }) => command === id)
      ?.key.replace(/\b\w/g, (c) => c.toUpperCase()) ?? '';
  return commands.map(({ command, title }) => [
    prose(title),
    placeOf(command, menus),
    codeSpan(command),
    codeSpan(keyOf(command)),
  ]);
}

function settingRow([name, setting]: [string, Setting]): string[] {
  const meaning = [
    prose(setting.markdownDescription ?? setting.description),
    setting.enum && `One of ${setting.enum.map(codeSpan).join(', ')}.`,
    setting.scope === 'application' && 'User settings only.',
  ];
  return [
    codeSpan(name),
    codeSpan(JSON.stringify(setting.default ?? null)),
    meaning.filter(Boolean).join(' '),
  ];
}

function cliSections(command: Command): string[] {
  const help = command.createHelp();
  const rows = [
    ...help
      .visibleArguments(command)
      .map((item) => [help.argumentTerm(item), help.argumentDescription(item)]),
    ...command.options
      .filter(({ hidden }) => !hidden)
      .map((item) => [item.flags, help.optionDescription(item)]),
  ].map(([term = '', meaning]) => [codeSpan(term), prose(meaning)]);
  return [
    `### ${codeSpan(help.commandUsage(command))}`,
    prose(command.description()),
    rows.length > 0 ? markdownTable(['Argument or flag', 'Meaning'], rows) : '',
    ...command.commands.flatMap(cliSections),
  ];
}

export function renderReference(): Promise<string> {
  const manifest = readFileSync(path.join(__dirname, '../package.json'), 'utf8');
  const { contributes } = JSON.parse(manifest) as { contributes: Contributions };
  const program = createProgram();
  const page = markdownBlocks(
    '# Reference',
    '`npm run reference` writes this page from `package.json` and the command line.',
    '## Editor commands',
    'The Command Palette lists the main ones under **Foretrace**, and its **More Commands…** has the others. Most are also in a menu, a lens or a report. On macOS, use Cmd for Ctrl.',
    markdownTable(['Command', 'Where', 'Identifier', 'Key'], commandRows(contributes)),
    '## Settings',
    ...contributes.configuration.flatMap(({ title, properties }) => [
      `### ${title ?? 'Other'}`,
      markdownTable(['Setting', 'Default', 'Meaning'], Object.entries(properties).map(settingRow)),
    ]),
    '## Colours',
    'Change them in `workbench.colorCustomizations`.',
    markdownTable(
      ['Colour', 'Used for'],
      contributes.colors.map(({ id, description }) => [codeSpan(id), prose(description)]),
    ),
    '## Command line',
    ...program.commands.flatMap(cliSections),
    '## Error codes',
    'An `InputError` from [the API](api.md) has one of these as its `code`.',
    markdownTable(
      ['Code', 'Meaning'],
      Object.entries(ERROR_CODES).map(([code, meaning]) => [codeSpan(code), prose(meaning)]),
    ),
  );
  return format(page, { parser: 'markdown' });
}

if (require.main === module) void renderReference().then((page) => writeFileSync(REFERENCE, page));
