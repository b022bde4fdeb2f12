import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { smallModel } from '../../scripts/tools/model';
import { modelRuntime } from '../../scripts/tools/model-runtime';
import { chatServer, respond, withModels } from '../support/chat-server';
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

test("the picker lists a server's models, and its key goes to that origin alone", async ({
  editor,
}) => {
  const locked = await chatServer((request, response) => {
    if (request.headers.authorization !== 'Bearer sesame') {
      return respond(401, { error: { message: 'No key' } })(request, response);
    }
    const script = withModels(['large', 'small'], RIGHT_REPLY);
    return typeof script === 'string' ? script : script(request, response);
  });
  await editor.settings({ ...TRACE_ONLY, 'foretrace.models': undefined });
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await (await editor.statusItem('baseline (no model)')).click();
  await editor.quickInput.filterAndPick('Another OpenAI-compatible endpoint');
  await editor.quickInput.waitFor('Base URL');
  await editor.quickInput.enter(locked.baseUrl);
  await editor.quickInput.waitFor(`API key for ${locked.origin}`);
  await editor.quickInput.enter('sesame');
  await editor.quickInput.pick('small');
  await editor.statusItem('small');
  await editor.check('sums.py', 'total', CALL);
  await eventually(() => code.gutter()).toEqual(ALL_RIGHT);
  expect(
    await editor.evaluate((vscode) => vscode.workspace.getConfiguration().get('foretrace.models')),
  ).toEqual([{ provider: 'custom', model: 'small', baseUrl: locked.baseUrl }]);

  const other = await chatServer(WRONG_REPLY);
  await editor.useEndpoint(other.baseUrl, 'small');
  await editor.check('sums.py', 'total', CALL);
  expect(other.requests).toHaveLength(1);
  expect(JSON.stringify(other.requests[0]!.headers)).not.toContain('sesame');
});

test("the picker sets one model's temperature, output limit and effort", async ({ editor }) => {
  const { quickInput } = editor;
  const server = await chatServer(RIGHT_REPLY);
  await editor.useEndpoint(server.baseUrl);
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  await editor.open('sums.py');
  await editor.command('foretrace.chooseModel');
  await quickInput.pick('Temperature, output limit and effort');
  await quickInput.pick(/^Temperature\s*not set/);
  await quickInput.waitFor('from 0 to 2');
  await quickInput.type('0,7');
  await quickInput.widget.locator('.monaco-inputbox.error').waitFor();
  await quickInput.enter('0.7');
  await quickInput.pick('Output limit');
  await quickInput.waitFor('the most tokens');
  await quickInput.enter('4000');
  await quickInput.pick('Reasoning effort');
  await quickInput.pick('medium');
  await quickInput.pick('Done');
  await eventually(() =>
    editor.evaluate((vscode) => vscode.workspace.getConfiguration().get('foretrace.models')),
  ).toMatchObject([{ reasoningEffort: 'medium' }]);
  await editor.check('sums.py', 'total', CALL);
  expect(server.requests).toMatchObject([
    { body: { temperature: 0.7, max_tokens: 4000, reasoning_effort: 'medium' } },
  ]);
});

test('an endpoint that fails costs only its prediction, and its words stay text', async ({
  editor,
}) => {
  const message = 'See [this](command:workbench.action.closeWindow)';
  await editor.useEndpoint((await chatServer(respond(400, { error: { message } }))).baseUrl);
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await editor.check('sums.py', 'total', CALL);
  const warning = await editor.notification('[this]');
  expect(await warning.locator('.notification-list-item-message a').count()).toBe(0);
  await eventually(() => code.gutter()).toEqual(ONLY_MEASURED);
  await eventually(() => code.lenses()).toContainEqual(
    expect.stringMatching(/^no reply · 10 steps.* · scripted$/),
  );
  const hover = await code.hover('def');
  expect(await hover.innerText()).toContain('[this]');
  expect(await hover.locator('a', { hasText: 'this' }).count()).toBe(0);
});

test("a model of the editor's answers beside an endpoint, and the marks switch between them", async ({
  editor,
}) => {
  await editor.evaluate((vscode, reply, kept) => {
    const model = { id: 'one', name: 'One', family: 'one', version: '1', capabilities: {} };
    // The API for providers is newer than the oldest editor that Foretrace supports.
    const lm = vscode.lm as unknown as Record<string, (...args: unknown[]) => never>;
    kept.disposables.push(
      lm.registerLanguageModelChatProvider!('scripted', {
        provideLanguageModelChatInformation: () => [
          { ...model, maxInputTokens: 1e5, maxOutputTokens: 1e4 },
        ],
        provideLanguageModelChatResponse: async (
          _: never,
          __: never,
          ___: never,
          progress: { report(part: unknown): void },
        ) => {
          for (const half of [reply.slice(0, 20), reply.slice(20)]) {
            progress.report(new vscode.LanguageModelTextPart(half));
          }
        },
        provideTokenCount: async () => 1,
      }),
    );
  }, RIGHT_REPLY);
  await editor.useEndpoint((await chatServer(WRONG_REPLY)).baseUrl, 'endpoint');
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await editor.command('foretrace.chooseModel');
  await editor.quickInput.pick('Several at once');
  await editor.quickInput.waitFor('Ask several models');
  await editor.quickInput.pick('vscode:scripted/one');
  await editor.quickInput.widget.getByRole('button', { name: 'OK' }).click();
  await editor.statusItem('endpoint +1');

  await editor.check('sums.py', 'total', CALL);
  await eventually(() => code.gutter()).toEqual(ONE_BRANCH_WRONG);
  await code.lens('+1 more').click();
  await editor.quickInput.pick('vscode:scripted/one');
  await eventually(() => code.gutter()).toEqual(ALL_RIGHT);
});

test('a model that did not answer is asked again, and the code is not run again', async ({
  editor,
}) => {
  const server = await chatServer(respond(400, 'Not now'), RIGHT_REPLY);
  await editor.useEndpoint(server.baseUrl);
  await editor.settings({ ...TRACE_ONLY, 'foretrace.runOnce': true });
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await editor.check('sums.py', 'total', { ...CALL, setup: 'open("runs.txt", "a").write("x")' });
  const runs = readFileSync(editor.path('runs.txt'), 'utf8');
  await (await editor.notification('Not now')).getByRole('button', { name: 'Ask again' }).click();
  await eventually(() => code.gutter()).toEqual(ALL_RIGHT);
  expect(readFileSync(editor.path('runs.txt'), 'utf8')).toBe(runs);
});

test('a model that the editor does not offer is named in the error', async ({ editor }) => {
  await editor.settings({
    ...TRACE_ONLY,
    'foretrace.models': [{ provider: 'vscode', model: 'gone/one' }],
  });
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await editor.check('sums.py', 'total', CALL);
  await editor.notification('The editor does not offer vscode:gone/one');
  await eventually(() => code.gutter()).toEqual(ONLY_MEASURED);
});

test('the local model asks before its download, and a model file answers', async ({ editor }) => {
  await editor.settings({ ...TRACE_ONLY, 'foretrace.models': undefined });
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await editor.palette('Foretrace: Choose Model');
  await editor.quickInput.pick('a download of 1.12 GB');
  await editor.answerDialog(/Qwen2.5-Coder.*1\.12 GB, Apache-2.0/, 'Cancel');
  await editor.statusItem('baseline (no model)');

  const runtimes = path.dirname((await modelRuntime()).dir);
  const cache = await editor.evaluate(() => process.env.FORETRACE_CACHE_DIR!);
  mkdirSync(cache, { recursive: true });
  symlinkSync(runtimes, path.join(cache, 'runtimes'));
  const model = { provider: 'local', model: await smallModel(), maxTokens: 2 };
  await editor.settings({ 'foretrace.models': [model] });
  await editor.check('sums.py', 'total', CALL);
  await eventually(() => code.lenses()).toContainEqual(
    expect.stringMatching(/^no readable prediction.*local:SmolLM2-135M/),
  );
});
