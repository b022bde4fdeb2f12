import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { REFERENCE, renderReference } from '../../scripts/reference';
import { DEFAULTS, LIMITS } from '../../src/core/limits';
import { registerCommands } from '../../src/editor/commands';
import { LANGUAGES } from '../../src/languages/registry';
import { PRESETS } from '../../src/predict/presets';

const settings = Object.assign(
  {},
  ...manifest.contributes.configuration.map((part) => part.properties),
);

test('docs/reference.md is what `npm run reference` writes', async () => {
  expect(readFileSync(REFERENCE, 'utf8')).toBe(await renderReference());
});

test("the settings' defaults and limits are the command line's", () => {
  for (const name of ['timeoutSeconds', 'maxSteps', 'ask', 'modelTimeoutSeconds'] as const) {
    expect(settings[`foretrace.${name}`].default, name).toBe(DEFAULTS[name]);
  }
  expect(settings['foretrace.ask'].maximum).toBe(LIMITS.ask);
  expect(settings['foretrace.maxSteps'].maximum).toBe(LIMITS.maxSteps);
});

test('the models setting takes every preset, and no workspace can change it', () => {
  const { items, scope } = settings['foretrace.models'];
  expect(items.properties.provider.enum).toEqual(
    expect.arrayContaining(PRESETS.map(({ id }) => id)),
  );
  expect(scope).toBe('application');
});

test('every language wakes the extension', () => {
  const events = LANGUAGES.flatMap(({ editorIds }) => editorIds.map((id) => `onLanguage:${id}`));
  expect(manifest.activationEvents).toEqual(expect.arrayContaining(events));
});

test('every command in a menu, a link or an action is declared', () => {
  const linked = [
    ...JSON.stringify(manifest).matchAll(/(?:"command":"|command:)(foretrace\.[\w.]+)/g),
  ];
  // It is read as text, since it needs the editor to load.
  const actions = readFileSync(path.join(__dirname, '../../src/editor/actions.ts'), 'utf8');
  const added = actions.match(/foretrace\.\w+/g)!;
  const declared = manifest.contributes.commands.map(({ command }) => command);
  expect([...linked.map(([, id]) => id), ...added].filter((id) => !declared.includes(id!))).toEqual(
    [],
  );
});

test('every declared command is registered, once', () => {
  const registered: string[] = [];
  registerCommands({ command: (id: string) => registered.push(id) } as never);
  const declared = manifest.contributes.commands.map(({ command }) => command);
  expect(registered).toEqual(expect.arrayContaining(declared));
  expect(new Set(registered).size).toBe(registered.length);
});
