import * as vscode from 'vscode';
import * as z from 'zod';
import { InputError } from '../core/errors';
import type { Run } from '../core/run';
import { buildPrompt, PROMPT_STYLES, type Prompt, type PromptStyle } from '../predict/prompt';
import { suppliedAsker } from '../predict/asker';
import { predict } from '../predict/predict';
import { shortCall } from '../check/report/call';
import { showRunAtCursor } from './calls/at-cursor';
import type { EditorContext } from './context';
import { showRunInFront } from './report/saved';
import { setting } from './settings';
import { confirmed, offerCommand } from './ui';

const LAST_NAME = 'pastedModel';

/** The prompt that was copied last, and the call that it asked about. */
let copied: { prompt: Prompt; style: PromptStyle; call: string } | undefined;

/** With a name for the reply, none is asked for. A menu gives a command other things. */
interface Naming {
  replyName?: string;
}

function askable(context: EditorContext): Run {
  const { run } = context.current.required();
  if (run.question !== null) return run;
  throw new InputError(
    'not-in-run',
    'This run has no trace to ask about.',
    'Run it again, with the trace among the measurements.',
  );
}

export async function copyPrompt(context: EditorContext, naming?: Naming): Promise<void> {
  if (!naming?.replyName) await showRunInFront();
  // The trace settles what is asked, so the call has to run first. A named reply has its run.
  if (!naming?.replyName && !(await showRunAtCursor(context))) return;
  const run = askable(context);
  const style = setting('promptStyle', z.enum(PROMPT_STYLES));
  copied = { prompt: buildPrompt(run, style), style, call: shortCall(run.target, 60) };
  await vscode.env.clipboard.writeText(copied.prompt.text);
  context.current.awaitReply(run);
  const stop = copied.call.endsWith('…') ? '' : '.';
  const message = `Copied the prompt for ${copied.call}${stop} Paste it into any chat window, then copy the reply.`;
  offerCommand(
    [message, ...copied.prompt.warnings].join(' '),
    'Paste reply',
    'foretrace.pasteReply',
    { replyName: naming?.replyName },
  );
}

export async function pasteReply(context: EditorContext, naming?: Naming): Promise<void> {
  if (naming?.replyName === undefined) await showRunInFront();
  const run = askable(context);
  const answer = await predict(suppliedAsker(await vscode.env.clipboard.readText(), ''), run);
  if (answer.error !== null) {
    throw new InputError('bad-reply', 'Nothing was taken from the clipboard.', answer.error);
  }
  const sent = copied && buildPrompt(run, copied.style).text === copied.prompt.text ? copied : null;
  if (copied && !sent && !(await scoreAnyway(copied.call))) return;

  const { globalState } = context.extension;
  const name =
    naming?.replyName ??
    (await vscode.window.showInputBox({
      title: 'Paste reply',
      prompt: 'Which model wrote it? A reply of the same name is replaced.',
      value: globalState.get(LAST_NAME, 'chat window'),
      validateInput: (text) => (text.trim() === '' ? 'Type a name.' : undefined),
    }));
  if (name === undefined) return;
  if (context.current.run?.id !== run.id) {
    throw new InputError(
      'out-of-date',
      'Another run came on show meanwhile.',
      'Paste the reply again.',
    );
  }
  await globalState.update(LAST_NAME, name.trim());
  await context.current.addPrediction({
    ...answer,
    model: name.trim(),
    prompt: sent?.prompt.text ?? null,
    promptStyle: sent?.style ?? null,
  });
}

function scoreAnyway(copiedCall: string): Promise<boolean> {
  const detail = `You last copied the prompt for ${copiedCall}. The run on show has another call or other code, so a reply to that prompt would be judged unfairly.`;
  return confirmed('Score this reply against a different run?', 'Score it', detail);
}
