import { cpSync } from 'node:fs';
import { expect } from 'vitest';
import { fixture } from '../results/support';
import { chatServer, respond, withModels, type Script } from '../support/chat-server';
import type { Editor } from './support/editor';
import {
  ALL_RIGHT,
  CALL,
  ONE_BRANCH_WRONG,
  ONLY_MEASURED,
  RIGHT_REPLY,
  TOTAL,
  TRACE_ONLY,
  WRONG_REPLY,
} from './support/programs';
import { eventually, test } from './support/test';

/** Without the commands that the editor itself adds for each view. */
async function expectInPalette(editor: Editor, titles: string[]): Promise<void> {
  await editor.command('workbench.action.quickOpen', '>Foretrace: ');
  await eventually(async () =>
    (await editor.quickInput.labels())
      .flatMap((label) => /^Foretrace: (?!Focus on)(.*)/.exec(label)?.[1] ?? [])
      .sort(),
  ).toEqual(titles.toSorted());
  await editor.page.keyboard.press('Escape');
}

const ALWAYS = [
  ...['Predict & Run', 'Measure Only', 'Predict It Yourself', 'Suggest an Optimization'],
  ...['Review All Changes…', 'Benchmark Models…', 'Open the Gallery of Lessons', 'Choose Model'],
  ...['Get Started', 'More Commands…'],
];

test('the palette is short, and the keyboard reaches the other commands where they apply', async ({
  editor,
}) => {
  const { page, quickInput } = editor;
  await editor.settings(TRACE_ONLY);
  await expectInPalette(editor, ALWAYS);
  await page.keyboard.press('ControlOrMeta+;');
  await page.keyboard.press(';');
  await eventually(() => quickInput.labels()).toContain('Copy Prompt');
  expect(await quickInput.labels()).not.toContain('Show Trace as Text');
  await page.keyboard.press('Escape');

  await editor.palette('Foretrace: More Commands');
  await quickInput.waitFor('More Foretrace commands');
  await page.keyboard.press('Escape');
  await editor.palette('Open an Example');
  await quickInput.pick('Python');
  await editor.textEditor('duplicates.py').lens('Predict & run').first().waitFor();

  editor.addFiles({ 'sums.py': TOTAL });
  await editor.open('sums.py');
  await editor.check('sums.py', 'total', { call: 'total([77])' }, 'measure');
  await expectInPalette(editor, [...ALWAYS, 'Run Again', 'Show Report', 'Clear Marks']);
  await editor.palette('Show Log');
  await eventually(() => page.locator('.output-view .view-lines').innerText()).toMatch(
    /total\(\[77\]\):.*returned.154/,
  );

  cpSync(fixture('bench-1'), editor.path('results'), { recursive: true });
  await editor.evaluate(
    (vscode, folder) =>
      vscode.commands.executeCommand('foretrace.openBenchmark', vscode.Uri.file(folder)),
    editor.path('results'),
  );
  await editor.tab('Benchmark: suite-1');
});

test('a run is cancelled, put to two models and followed to its divergence, and Runs selects it', async ({
  editor,
}) => {
  const { quickInput } = editor;
  const server = await chatServer(() => new Promise<string>(() => {}), WRONG_REPLY);
  await editor.useEndpoint(server.baseUrl, 'asked-later');
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  const running = editor.check('sums.py', 'total', CALL);
  await eventually(() => server.requests.length).toBe(1);
  await editor.palette('Foretrace: Cancel');
  await Promise.all([running, server.requests[0]!.closed]);
  await eventually(() => code.gutter()).toEqual(ONLY_MEASURED);

  await editor.palette('Ask Another Model About This Run');
  await quickInput.pick('asked-later');
  await eventually(() => code.gutter()).toEqual(ONE_BRANCH_WRONG);
  await editor.command('foretrace.runs.focus');
  await eventually(() => editor.selectedInRuns()).toMatch(
    /^total\(\[-1, 4\]\) ?\d\d?:\d\d · asked-later · /,
  );
  await editor.palette('Ask Another Model About This Run');
  await quickInput.pick('baseline');
  await eventually(() => editor.selectedInRuns()).toContain('asked-later +1');
  await code.lens(/baseline/).waitFor();
  await editor.palette('Switch Whose Marks Show');
  await quickInput.pick('asked-later');
  await code.lens(/asked-later/).waitFor();

  await editor.palette('Go to First Divergence');
  await eventually(() =>
    editor.evaluate(({ window }) => window.activeTextEditor!.selection.active.line + 1),
  ).toBe(8);
  await editor.command('foretrace.clear');
  await eventually(() => editor.selectedInRuns()).toBe('');
  await editor.command('workbench.action.closeSidebar');
});

test('a word filters the calls, and a call that did not start never comes first', async ({
  editor,
}) => {
  const { quickInput } = editor;
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py', 6);
  const measure = async (typed: string): Promise<void> => {
    await editor.command('foretrace.measure');
    await quickInput.waitFor('Which call of total?');
    await quickInput.enter(typed);
  };
  await measure('total');
  await eventually(async () => (await code.annotations())[1]).toContain('returned 8');

  await measure('nothing_like_it');
  await editor.notification("name 'nothing_like_it' is not defined");
  await editor.command('foretrace.measure');
  await eventually(() => quickInput.labels()).toEqual([
    'total([-1, 4])',
    'Type a call…',
    'Write a call with set-up…',
    'nothing_like_it',
  ]);
  await quickInput
    .row('Did not start')
    .getByLabel('Edit before running')
    .waitFor({ state: 'attached' });
  await quickInput.type('tot');
  await eventually(() => quickInput.labels()).toEqual(['total([-1, 4])', 'Type a call…']);
});

test("Copy Prompt is about the cursor's function, and measures it if another's run is on show", async ({
  editor,
}) => {
  const clipboard = () => editor.evaluate((vscode) => vscode.env.clipboard.readText());
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  await editor.open('sums.py', 6);
  await editor.check('sums.py', 'total', { call: 'total([31])' }, 'measure');
  await editor.palette('Copy Prompt');
  await eventually(clipboard).toContain('total([31])');

  await editor.open('sums.py', 15);
  const declined = editor.evaluate(async ({ commands, env }) => {
    await env.clipboard.writeText('untouched');
    await commands.executeCommand('foretrace.copyPrompt');
  });
  await editor.quickInput.waitFor('Which call of double?');
  await editor.page.keyboard.press('Escape');
  await declined;
  expect(await clipboard()).toBe('untouched');

  await editor.palette('Copy Prompt');
  await editor.quickInput.waitFor('Which call of double?');
  await editor.quickInput.enter('double(21)');
  await eventually(clipboard).toContain('double(21)');
  expect(await clipboard()).not.toContain('total([31])');
});

test('an endpoint that lists its models and then refuses gets an offer to set its key', async ({
  editor,
}) => {
  const { quickInput } = editor;
  const locked: Script = (request, response) =>
    request.headers.authorization === 'Bearer sesame'
      ? RIGHT_REPLY
      : respond(401, { error: { message: 'Who are you' } })(request, response);
  const server = await chatServer(withModels(['open-list'], locked));
  const press = async (name: string): Promise<void> =>
    (await editor.notification('Who are you')).getByRole('button', { name }).click();
  await editor.settings({ ...TRACE_ONLY, 'foretrace.models': undefined });
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py', 6);
  await editor.command('foretrace.chooseModel');
  await quickInput.waitFor('Which model predicts?');
  await quickInput.enter('Another OpenAI');
  await quickInput.waitFor('Base URL');
  await quickInput.enter(server.baseUrl);
  await quickInput.pick('open-list');
  await editor.statusItem('open-list');

  const running = editor.check('sums.py', 'total', CALL);
  await press('Set API key');
  await quickInput.waitFor(`API key for ${server.origin}`);
  await quickInput.enter('sesame');
  await running;
  await eventually(() => code.gutter()).toEqual(ALL_RIGHT);

  const removing = editor.evaluate(({ commands }) =>
    commands.executeCommand('foretrace.setApiKey'),
  );
  // It asks which endpoint only if earlier tests have used others.
  await quickInput.waitFor(server.origin);
  if (await quickInput.row(server.origin).isVisible()) await quickInput.pick(server.origin);
  await quickInput.waitFor(`API key for ${server.origin}`);
  await quickInput.enter('');
  await removing;

  // Every other request to a model gets the same offer.
  await editor.command('foretrace.measure');
  await quickInput.pick('Suggest calls');
  await press('Go on without this model');
  await editor.notification('No key was sent');
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    undefined,
    'Bearer sesame',
    undefined,
  ]);
});
