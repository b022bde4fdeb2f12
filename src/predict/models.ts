import { InputError } from '../core/errors';
import { BASELINE, modelAsker, type Asker } from './asker';
import type { Chat } from './chat';
import { parseBaseUrl } from './endpoint/address';
import type { ModelOptions } from './model-options';
import type { Endpoint } from './openai-chat';
import { presetAt, presetNamed, PRESETS, type Preset } from './presets';
import type { PromptStyle } from './prompt';
import { nameWith, samplingIn, splitName } from './sampling';

interface AskerOptions extends ModelOptions {
  /** `process.env` unless given. */
  env?: NodeJS.ProcessEnv;
  /** `direct` unless given. */
  style?: PromptStyle;
  /** Cancels a local model's download. */
  signal?: AbortSignal;
}

const FORMS = `Use baseline, local, PRESET:MODEL (${PRESETS.map(({ id }) => id).join(', ')}), or a model's name with --base-url.`;

/**
 * One asker for each name, as `--model` takes it. An asker among the names stays as it is.
 * Rejects with `InputError` before anything runs.
 */
export async function askersFor(
  models: readonly (string | Asker)[],
  options: AskerOptions = {},
): Promise<Asker[]> {
  const askers: Asker[] = [];
  // One at a time, because a local model may ask on the terminal before it is downloaded.
  for (const model of new Set(models.map((one) => (typeof one === 'string' ? one.trim() : one)))) {
    if (typeof model !== 'string') askers.push(model);
    else if (model === BASELINE.model) askers.push(BASELINE);
    else askers.push(modelAsker(await chatFor(model, options), options));
  }
  return askers;
}

async function chatFor(label: string, options: AskerOptions): Promise<Chat> {
  const { model: spec, own } = splitName(label);
  const settings = { ...samplingIn(options), ...own, timeoutSeconds: options.modelTimeoutSeconds };
  // A server may well call its model "local".
  if (/^local(:|$)/.test(spec) && (spec !== 'local' || options.baseUrl === undefined)) {
    const { localChat } = await import('./local');
    const file = spec === 'local' ? null : spec.slice('local:'.length);
    const chat = await localChat(file, { ...options, ...settings });
    return { ...chat, model: nameWith(chat.model, own) };
  }

  const endpoint = endpointFor(spec, options);
  const { openAiChat } = await import('./openai-chat');
  return openAiChat({ ...endpoint, ...settings, label });
}

/** Where a spec's requests go, and with which key. */
export function endpointFor(
  spec: string,
  { baseUrl, env = process.env }: AskerOptions,
): Endpoint & { model: string } {
  // Only a preset's name is a prefix: Ollama's own names have colons too.
  const [, prefix = '', rest = ''] = /^([^:]*):(.*)$/s.exec(spec) ?? [];
  const preset = presetNamed(prefix);
  const model = preset ? rest.trim() : spec;
  const lonePreset = preset ?? (baseUrl === undefined ? presetNamed(spec) : undefined);
  if (lonePreset && (model === '' || !preset)) {
    throw new InputError(
      'bad-model',
      `"${spec}" names no model.`,
      `Add one: ${lonePreset.id}:MODEL.`,
    );
  }
  if (model === '') throw new InputError('bad-model', "The model's name is empty.", FORMS);

  const own = preset?.id === 'azure' ? azureAddress(env) : preset?.baseUrl;
  const address = baseUrl ?? own;
  if (address == null) {
    throw preset
      ? new InputError(
          'bad-model',
          `${preset.name} needs the address of your resource.`,
          `Give --base-url ${preset.baseUrlHint}, or set AZURE_OPENAI_ENDPOINT.`,
        )
      : new InputError(
          'bad-model',
          `Foretrace does not know where the model "${spec}" runs.`,
          FORMS,
        );
  }
  const url = parseBaseUrl(address);
  const atHome = preset !== undefined && (baseUrl === undefined || presetAt(url) === preset);
  const apiKey = atHome ? presetKey(preset, env) : env.FORETRACE_API_KEY;
  return { baseUrl: url.href, model, apiKey };
}

function azureAddress({ AZURE_OPENAI_ENDPOINT: address }: NodeJS.ProcessEnv): string | undefined {
  if (!address) return undefined;
  const url = parseBaseUrl(address);
  return url.pathname === '/' ? new URL('/openai/v1', url).href : url.href;
}

/** Its own variable comes first, so that models of several services can share one command. */
function presetKey(preset: Preset, env: NodeJS.ProcessEnv): string | undefined {
  const names = [...preset.keyVariables, 'FORETRACE_API_KEY'];
  const key = names.map((name) => env[name]?.trim()).find(Boolean);
  if (key !== undefined || !preset.needsKey) return key;
  throw new InputError(
    'bad-key',
    `${preset.name} needs an API key.`,
    `Set ${names[0]} or FORETRACE_API_KEY.`,
  );
}
