import { describe, expect, it } from 'vitest';
import { BASELINE, suppliedAsker } from '../../src/predict/asker';
import { askersFor, endpointFor } from '../../src/predict/models';

// These only work out an address and a key. Nothing is sent.
const env = {
  FORETRACE_API_KEY: 'shared',
  OPENAI_API_KEY: 'openai',
  ANTHROPIC_API_KEY: 'anthropic',
  GOOGLE_API_KEY: 'google',
  AZURE_OPENAI_API_KEY: 'azure',
  AZURE_OPENAI_ENDPOINT: 'https://mine.openai.azure.com/',
  OPENAI_BASE_URL: 'https://elsewhere.example/v1',
};
const OWN = 'https://own.example/v1';

describe("a model's spec", () => {
  it.each([
    ['openai:gpt-4o', undefined, 'gpt-4o', 'https://api.openai.com/v1', 'openai'],
    ['Anthropic:claude', undefined, 'claude', 'https://api.anthropic.com/v1', 'anthropic'],
    [
      'gemini:g',
      undefined,
      'g',
      'https://generativelanguage.googleapis.com/v1beta/openai',
      'google',
    ],
    ['openrouter:a/b:free', undefined, 'a/b:free', 'https://openrouter.ai/api/v1', 'shared'],
    ['azure:d', undefined, 'd', 'https://mine.openai.azure.com/openai/v1', 'azure'],
    [
      'azure:d',
      'https://two.openai.azure.com',
      'd',
      'https://two.openai.azure.com/openai/v1',
      'azure',
    ],
    ['ollama:qwen:7b', undefined, 'qwen:7b', 'http://127.0.0.1:11434/v1', 'shared'],
    ['llama.cpp:m', undefined, 'm', 'http://127.0.0.1:8080/v1', 'shared'],
    ['qwen:7b', OWN, 'qwen:7b', OWN, 'shared'],
    ['openai/gpt-oss', OWN, 'openai/gpt-oss', OWN, 'shared'],
    ['openai:gpt-4o', OWN, 'gpt-4o', OWN, 'shared'],
    ['openai:gpt-4o', 'http://api.openai.com/v1', 'gpt-4o', 'http://api.openai.com/v1', 'shared'],
    [
      'azure:d',
      'https://a.openai.azure.com.example/v1',
      'd',
      'https://a.openai.azure.com.example/v1',
      'shared',
    ],
    ['gpt-4o', 'https://api.openai.com', 'gpt-4o', 'https://api.openai.com/v1', 'shared'],
  ])('%s at %s gives its name, address and key', (spec, given, model, baseUrl, apiKey) => {
    expect(endpointFor(spec, { baseUrl: given, env })).toEqual({ model, baseUrl, apiKey });
  });

  it.each([
    ['qwen:7b', undefined, /does not know where.*--base-url/],
    ['openai', undefined, /openai:MODEL/],
    ['ollama:', undefined, /ollama:MODEL/],
    [' ', OWN, /name is empty/],
    ['openai:gpt-4o', undefined, /Set OPENAI_API_KEY or FORETRACE_API_KEY/],
    ['azure:d', undefined, /RESOURCE/],
    ['m', 'localhost:9/v1', /Try http:\/\/localhost:9\/v1/],
    ['m', 'ftp://own.example', /does not start with http/],
    ['m', 'http://', /is not a URL/],
    ['m', 'https://me:secret@own.example', /^The base URL holds a user name or password/],
  ])('%j at %s is refused with the next step', async (spec, baseUrl, message) => {
    await expect(askersFor([spec], { baseUrl, env: {} })).rejects.toThrow(message);
  });

  it('with a key that cannot be sent is refused without showing the key', async () => {
    const chat = askersFor(['m'], { baseUrl: OWN, env: { FORETRACE_API_KEY: 'top\nsecret' } });
    await expect(chat).rejects.toThrow(/^The API key holds a line break[^]*again\.$/);
  });

  it('counts once however often it is named, and an asker stays as it is', async () => {
    const supplied = suppliedAsker('[2]', 'me');
    const askers = await askersFor(['baseline', supplied, ' baseline ']);
    expect(askers).toEqual([BASELINE, supplied]);
  });

  it('may be "local" for a server, and says whether the model shares this machine', async () => {
    const [near] = await askersFor(['local'], { baseUrl: 'http://localhost:9', env });
    const [far] = await askersFor(['m'], { baseUrl: OWN, env });
    expect([near.model, near.sharesMachine, far.sharesMachine]).toEqual(['local', true, false]);
  });
});
