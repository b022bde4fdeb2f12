import { InputError } from '../../core/errors';
import { presetAt } from '../presets';

const EXAMPLE = 'Give one such as http://127.0.0.1:11434/v1.';

/** The URL that `/chat/completions` is added to, from whichever form of it was pasted. */
export function parseBaseUrl(written: string): URL {
  const text = written.trim();
  if (!/^https?:\/\//i.test(text)) {
    const scheme = /^(localhost|[\d.]+|\[.*\])(:|\/|$)/.test(text) ? 'http' : 'https';
    const mendable = !text.includes('//') && URL.canParse(`${scheme}://${text}`);
    throw new InputError(
      'bad-model',
      `The base URL "${text}" does not start with http:// or https://.`,
      mendable ? `Try ${scheme}://${text}.` : EXAMPLE,
    );
  }
  if (!URL.canParse(text))
    throw new InputError('bad-model', `The base URL "${text}" is not a URL.`, EXAMPLE);
  const url = new URL(text);
  if (url.username || url.password) {
    throw new InputError(
      'bad-model',
      'The base URL holds a user name or password, which would end up in saved runs.',
      'Remove it, and give the secret as the API key.',
    );
  }
  const path = url.pathname
    .replace(/\/+$/, '')
    .replace(/\/(chat\/completions|responses|models)$/, '');
  const preset = presetAt(url);
  const usual = preset?.needsKey ? new URL(preset.baseUrl ?? preset.baseUrlHint!).pathname : '';
  url.pathname = usual.startsWith(path) ? usual : path;
  url.hash = '';
  return url;
}

/** Without the query, which may hold a token. */
export const shownUrl = (url: URL): string => `${url.origin}${url.pathname.replace(/\/$/, '')}`;

/** Where the API usually is when it is not at `url`. Null if `url` names a version already. */
export function withVersion(url: URL): URL | null {
  if (/\/v\d\w*(\/|$)/.test(url.pathname)) return null;
  const versioned = new URL(url);
  versioned.pathname = `${url.pathname.replace(/\/$/, '')}/v1`;
  return versioned;
}

/** A key as it can be sent, or null for none. */
export function parseKey(written: string | null | undefined): string | null {
  const key = written?.trim().replace(/^Bearer\s+/i, '');
  if (!key) return null;
  if (/^[ -~]+$/.test(key)) return key;
  throw new InputError(
    'bad-key',
    'The API key holds a line break or a character that is not ASCII.',
    'Copy the key again.',
  );
}

export const isOnThisMachine = ({ hostname }: URL): boolean =>
  /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(hostname);
