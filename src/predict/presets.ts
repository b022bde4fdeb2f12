/** A service or a local server that speaks OpenAI's chat completions API. */
export interface Preset {
  /** As in `--model ID:MODEL`. */
  id: string;
  name: string;
  /** Null when each customer has an address of their own. */
  baseUrl: string | null;
  /** The shape of that address. */
  baseUrlHint?: string;
  needsKey: boolean;
  /** The usual names of its key in the environment. They are read for its own host only. */
  keyVariables: readonly string[];
  /** False when the server's list is not of the names that a request takes. */
  listsModels: boolean;
  /** How it takes a reasoning effort, if not as `reasoning_effort`: in `reasoning`, only in its Responses API, or not at all. */
  effort?: 'nested' | 'responses' | 'ignored';
  /** What to do when a local server does not answer. */
  startHint?: string;
}

const hosted = { needsKey: true, listsModels: true };
const local = { needsKey: false, keyVariables: [], listsModels: true };

export const PRESETS: readonly Preset[] = [
  {
    ...hosted,
    id: 'openai',
    name: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    keyVariables: ['OPENAI_API_KEY'],
  },
  {
    ...hosted,
    id: 'azure',
    name: 'Azure OpenAI',
    baseUrl: null,
    baseUrlHint: 'https://RESOURCE.openai.azure.com/openai/v1',
    keyVariables: ['AZURE_OPENAI_API_KEY'],
    // A request names a deployment, but the list is of base models.
    listsModels: false,
  },
  {
    ...hosted,
    id: 'anthropic',
    name: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    keyVariables: ['ANTHROPIC_API_KEY'],
    effort: 'ignored',
  },
  {
    ...hosted,
    id: 'gemini',
    name: 'Google Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  },
  {
    ...hosted,
    id: 'openrouter',
    name: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariables: ['OPENROUTER_API_KEY'],
    effort: 'nested',
  },
  {
    ...local,
    id: 'ollama',
    name: 'Ollama',
    baseUrl: 'http://127.0.0.1:11434/v1',
    startHint: 'Start Ollama with `ollama serve`.',
  },
  {
    ...local,
    id: 'lmstudio',
    name: 'LM Studio',
    baseUrl: 'http://127.0.0.1:1234/v1',
    effort: 'responses',
    startHint: "Start LM Studio's server with `lms server start`.",
  },
  {
    ...local,
    id: 'llamacpp',
    name: 'llama.cpp',
    baseUrl: 'http://127.0.0.1:8080/v1',
    startHint: 'Start the server with `llama-server -m MODEL.gguf`.',
  },
];

/** `llama.cpp` and `LM-Studio` name their presets too. */
export function presetNamed(name: string): Preset | undefined {
  const id = name.toLowerCase().replace(/[.-]/g, '');
  return PRESETS.find((preset) => preset.id === id);
}

const AZURE_ORIGIN = /^https:\/\/[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.com$/;

/** The preset whose own host this is. */
export function presetAt(url: URL): Preset | undefined {
  if (AZURE_ORIGIN.test(url.origin)) return presetNamed('azure');
  return PRESETS.find(({ baseUrl }) => baseUrl !== null && new URL(baseUrl).origin === url.origin);
}
