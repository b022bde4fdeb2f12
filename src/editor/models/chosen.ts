import * as z from 'zod';
import { InputError } from '../../core/errors';
import { BASELINE, isModel, modelAsker, type Asker, type ModelAsker } from '../../predict/asker';
import type { Chat } from '../../predict/chat';
import { parseBaseUrl } from '../../predict/endpoint/address';
import { openAiChat } from '../../predict/openai-chat';
import { presetNamed } from '../../predict/presets';
import { PROMPT_STYLES } from '../../predict/prompt';
import { nameWith, samplingIn } from '../../predict/sampling';
import type { EditorContext } from '../context';
import { setting } from '../settings';
import { distinct, nameOf, type ModelChoice } from './choice';
import { editorChat } from './editor-chat';
import { chatWithKey } from './key-offer';
import { readyLocalChat } from './local';
import { ModelChoices } from './setting';

export const chosenModels = (): ModelChoice[] => distinct(setting('models', ModelChoices));

export const isChatWindow = ({ provider }: ModelChoice): boolean => provider === 'chat';

export function baseUrlOf(choice: ModelChoice): string {
  const baseUrl = choice.baseUrl ?? presetNamed(choice.provider)?.baseUrl;
  if (baseUrl) return baseUrl;
  throw new InputError(
    'bad-model',
    `${nameOf(choice)} has no base URL.`,
    'Choose the model again.',
  );
}

async function chatFor(
  context: EditorContext,
  choice: ModelChoice,
  among: readonly ModelChoice[],
): Promise<Chat> {
  const timeoutSeconds = setting('modelTimeoutSeconds', z.number().positive());
  const [model, name] = [choice.model ?? '', nameWith(nameOf(choice), choice)];
  if (choice.provider === 'vscode') return editorChat(model, name, timeoutSeconds, choice);
  if (choice.provider === 'local') return readyLocalChat(choice, timeoutSeconds);
  const baseUrl = baseUrlOf(choice);
  const url = parseBaseUrl(baseUrl);
  const hasNamesake = among.some(
    (other) => other !== choice && nameWith(nameOf(other), other) === name,
  );
  const label = hasNamesake ? `${name} at ${url.host}${url.pathname}` : name;
  return chatWithKey(context, url, (apiKey) =>
    openAiChat({ baseUrl, apiKey, model, label, ...samplingIn(choice), timeoutSeconds }),
  );
}

/** One for each chosen model, `baseline` too, but not for the chat window: the user asks that. */
export function chosenAskers(context: EditorContext, choices = chosenModels()): Promise<Asker[]> {
  const options = {
    style: setting('promptStyle', z.enum(PROMPT_STYLES)),
    cache: setting('cacheReplies', z.boolean()),
  };
  return Promise.all(
    choices
      .filter((choice) => !isChatWindow(choice))
      .map(async (choice) =>
        choice.provider === 'baseline'
          ? BASELINE
          : modelAsker(await chatFor(context, choice, choices), options),
      ),
  );
}

/** For work that is pointless with nobody to ask. */
export async function requiredAskers(context: EditorContext): Promise<Asker[]> {
  const askers = await chosenAskers(context);
  if (askers.length > 0) return askers;
  throw new InputError(
    'bad-model',
    'This needs a model that Foretrace can ask by itself, and only the chat window is chosen.',
    'Pick one in Foretrace: Choose Model.',
  );
}

/** The first chosen language model. Undefined while there is only `baseline`. */
export async function chosenModel(context: EditorContext): Promise<ModelAsker | undefined> {
  return (await chosenAskers(context)).find(isModel);
}
