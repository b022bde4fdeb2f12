import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { contributes } from '../../package.json';
import { GROUPS } from '../../src/editor/more/groups';

const COMMANDS = contributes.commands.map(({ command, title }) => ({
  name: command.replace('foretrace.', ''),
  title: title.replace('…', ''),
  when: contributes.menus.commandPalette.find((item) => item.command === command)?.when,
}));
const UNLISTED = COMMANDS.filter(({ when }) => when === 'false');

/** They need a row of the Runs view, and are run from there. */
const OF_A_ROW = ['openRun', 'deleteRun'];

function textsIn(folder: string, ending: string): string[] {
  const dir = path.join(__dirname, '../..', folder);
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith(ending))
    .map((file) => readFileSync(path.join(dir, file), 'utf8'));
}

test('More Commands has exactly the commands that the palette leaves out', () => {
  const more = GROUPS.flatMap(({ commands }) => Object.keys(commands));
  expect([...more, ...OF_A_ROW].sort()).toEqual(UNLISTED.map(({ name }) => name).sort());
});

test('the palette has about a dozen commands, even with a run on show', () => {
  const listed = COMMANDS.filter(({ when }) => when === undefined || when === 'foretrace.hasRun');
  expect(listed.length).toBeLessThanOrEqual(14);
});

test('no page or message sends the user to the palette for a command that is not there', () => {
  const text = [
    textsIn('docs', '.md'),
    textsIn('media', '.md'),
    textsIn('src/editor', '.ts'),
  ].join();
  expect(UNLISTED.filter(({ title }) => text.includes(`Foretrace: ${title}`))).toEqual([]);
});

test('an editor test runs each command, by its id or by its title', () => {
  const tests = textsIn('test/editor', '.test.ts').join();
  const pressed = [
    ...tests.matchAll(
      /(?:palette\(|reportAction\(|lens\(|toolbar\(editor, |'button', \{ name: )(['"])(?:Foretrace: )?(.+?)…?\1/g,
    ),
  ].map(([, , title]) => title!.toLowerCase());
  const untested = COMMANDS.filter(
    ({ name, title }) =>
      !tests.includes(`'foretrace.${name}'`) && !pressed.includes(title.toLowerCase()),
  );
  // A click on a row runs this one.
  expect(untested.map(({ name }) => name)).toEqual(['openRun']);
});
