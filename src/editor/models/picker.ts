import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { formatBytes } from '../../core/format';
import { parseBaseUrl } from '../../predict/endpoint/address';
import { DEFAULT_MODEL, hasDefaultModel } from '../../predict/local';
import { presetNamed, PRESETS } from '../../predict/presets';
import { nameWith } from '../../predict/sampling';
import type { EditorContext } from '../context';
import { withoutIcons } from '../plain-text';
import { BASELINE, CHAT_WINDOW, distinct, isSameModel, LOCAL, nameOf } from './choice';
import type { ModelChoice } from './choice';
import { baseUrlOf, chosenModels } from './chosen';
import { ModelChoices } from './setting';
import { connect } from './connect';
import { idOf } from './editor-chat';
import { askForKey } from './keys';
import { chooseModelFile, readied } from './local';
import { tune } from './tune';

const [KNOWN, MOST_KNOWN] = ['knownModels', 12];

interface Item extends vscode.QuickPickItem {
  choose?: () => Promise<ModelChoice[] | undefined>;
}

const separator = (label: string): Item => ({ label, kind: vscode.QuickPickItemKind.Separator });

/** The picker is how a broken setting gets mended, so it opens whatever the setting holds. */
function inUse(): ModelChoice[] {
  try {
    return chosenModels();
  } catch {
    return [];
  }
}

function known({ extension }: EditorContext): ModelChoice[] {
  const before = ModelChoices.safeParse(extension.globalState.get(KNOWN)).data ?? [];
  return distinct([...inUse(), ...before]);
}

const knownEndpoints = (context: EditorContext): ModelChoice[] =>
  known(context).filter(({ provider }) => provider === 'custom' || presetNamed(provider));

function describe(choice: ModelChoice): vscode.QuickPickItem {
  const kinds: Record<string, string> = {
    baseline: "no model: a guess from the code's structure",
    vscode: 'through the editor',
    chat: 'copies the prompt for any chat model, and you paste the reply',
    local:
      choice.model ??
      `${DEFAULT_MODEL.name}, on this machine${hasDefaultModel() ? '' : `: a download of ${formatBytes(DEFAULT_MODEL.bytes)}`}`,
  };
  const description = kinds[choice.provider] ?? choice.baseUrl ?? '';
  return {
    label: withoutIcons(nameWith(nameOf(choice), choice)),
    description: withoutIcons(description),
  };
}

async function chooseSeveral(ready: ModelChoice[]): Promise<ModelChoice[] | undefined> {
  const used = inUse();
  const picked = await vscode.window.showQuickPick(
    ready.map((choice) => ({
      ...describe(choice),
      picked: used.some((other) => isSameModel(choice, other)),
      choice,
    })),
    {
      title: 'Ask several models at once',
      placeHolder: 'A model is listed here once you have connected to it',
      canPickMany: true,
    },
  );
  return picked?.length ? picked.map(({ choice }) => choice) : undefined;
}

/** Lets the user pick models, and remembers them for the next time. It changes no setting. */
export async function pickModels(
  context: EditorContext,
  title: string,
): Promise<ModelChoice[] | undefined> {
  const offered = await vscode.lm.selectChatModels().then(undefined, () => []);
  const ready = distinct([
    ...known(context),
    BASELINE,
    LOCAL,
    CHAT_WINDOW,
    ...offered.map((model) => ({ provider: 'vscode', model: idOf(model) })),
  ]);
  const used = inUse();
  const items: Item[] = [
    separator('Models'),
    ...ready.map((choice) => {
      const item = describe(choice);
      const icon = used.some((other) => isSameModel(choice, other)) ? 'check' : 'blank';
      return {
        ...item,
        label: `$(${icon}) ${item.label}`,
        choose: () => Promise.resolve([choice]),
      };
    }),
    {
      label: '$(file-binary) A model file of your own…',
      description: 'GGUF, on this machine',
      choose: () => chooseModelFile().then((choice) => choice && [choice]),
    },
    { label: '$(checklist) Several at once…', choose: () => chooseSeveral(ready) },
    ...used
      .filter(({ provider }) => provider !== 'baseline' && provider !== 'chat')
      .map((choice) => ({
        label: '$(settings) Temperature, output limit and effort…',
        description: describe(choice).label,
        choose: () =>
          tune(choice).then((tuned) => tuned && used.map((one) => (one === choice ? tuned : one))),
      })),
    ...(knownEndpoints(context).length > 0
      ? [
          {
            label: '$(key) Set or remove an API key…',
            choose: () => setApiKey(context).then(() => undefined),
          },
        ]
      : []),
    separator('Connect to'),
    ...[...PRESETS, undefined].map((preset) => ({
      label: `$(${preset?.needsKey ? 'cloud' : 'server'}) ${preset?.name ?? 'Another OpenAI-compatible endpoint'}…`,
      description: preset?.baseUrl ?? undefined,
      choose: () => connect(context, preset).then((choice) => choice && [choice]),
    })),
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title,
    placeHolder: 'Your code is sent only to the model that you choose',
  });
  const choices = await picked?.choose?.();
  if (!choices) return undefined;
  for (const choice of choices) {
    if (choice.provider === 'local' && !(await readied(context, choice))) return undefined;
  }
  const latest = distinct([...choices, ...known(context)]).slice(0, MOST_KNOWN);
  await context.extension.globalState.update(KNOWN, latest);
  return choices;
}

export async function chooseModel(context: EditorContext): Promise<void> {
  const choices = await pickModels(context, 'Which model predicts?');
  if (!choices) return;
  await vscode.workspace
    .getConfiguration('foretrace')
    .update('models', choices, vscode.ConfigurationTarget.Global);
}

export async function setApiKey(context: EditorContext): Promise<void> {
  const endpoints = knownEndpoints(context);
  const origins = [...new Set(endpoints.map((choice) => parseBaseUrl(baseUrlOf(choice)).origin))];
  if (origins.length === 0) {
    throw new InputError(
      'bad-model',
      'No endpoint has been chosen yet.',
      'Use Foretrace: Choose Model first.',
    );
  }
  const origin =
    origins.length === 1
      ? origins[0]
      : await vscode.window.showQuickPick(origins, { title: 'The key for which endpoint?' });
  if (origin) await askForKey(context, new URL(origin));
}
