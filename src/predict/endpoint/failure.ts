import * as z from 'zod';
import { messageOf, orNothing } from '../../core/errors';
import { abbreviate } from '../../core/format';
import { ChatError } from '../chat';
import { presetAt } from '../presets';
import { shownUrl, withVersion } from './address';
import { optional, text } from './loose';

/** OpenRouter's own message may be only "Provider returned error", with the cause in here. */
const Metadata = z.object({
  provider_name: text,
  raw: z.unknown().optional(),
  reasons: optional(z.array(z.string())),
});
const Fields = z
  .object({ code: text, type: text, param: text, metadata: optional(Metadata) })
  .catch({});

type Cause = 'credit' | 'rate' | 'key' | 'length' | 'model' | 'moderation';

const BY_CODE = new Map<string | undefined, Cause>([
  ['insufficient_quota', 'credit'],
  ['invalid_api_key', 'key'],
  ['context_length_exceeded', 'length'],
  ['exceed_context_size_error', 'length'],
  ['model_not_found', 'model'],
  ['DeploymentNotFound', 'model'],
]);
const BY_STATUS: Record<number, Cause> = {
  401: 'key',
  402: 'credit',
  403: 'key',
  413: 'length',
  429: 'rate',
};
/** For servers that give a general status, such as 400, and the cause only in words. */
const WORDS = {
  credit: /credit balance/i,
  key: /api[ _-]?key/i,
  length:
    /context[ _](length|size|window)|prompt is too long|too many tokens|input token count|n_ctx/i,
  model: /model|deployment/i,
  path: /endpoint/i,
  responses: /v1\/responses|Responses API|not a chat model/i,
  affordable: /can only afford (\d+)/i,
  parameter: (name: string): RegExp => new RegExp(`\\b${name}(ing)?\\b`, 'i'),
};

/** One attempt that gave no reply, in the server's own words. */
export class Failure extends Error {
  override readonly name = 'Failure';

  private constructor(
    readonly kind: 'network' | 'error' | 'web-page' | 'no-reply',
    message: string,
    /** For an error inside a 200 response, the status that its body names, if any. */
    readonly status: number | null = null,
    /** The whole body, whose other fields may name a parameter. */
    readonly body = '',
    readonly headers?: Pick<Headers, 'get'>,
    readonly fields: z.infer<typeof Fields> = {},
  ) {
    super(message);
  }

  static ofNetwork(error: unknown, proxy?: string): Failure {
    const { code = '' } = error as NodeJS.ErrnoException;
    // node-fetch puts the whole URL before the reason.
    const reason = messageOf(error).replace(/^.*?, reason: /, '');
    return new Failure(
      'network',
      `${reason || code}${proxy ? `, through the proxy ${proxy}` : ''}`,
      null,
      '',
      undefined,
      { code },
    );
  }

  static ofResponse(status: number, text: string, headers?: Failure['headers']): Failure {
    if (text.trimStart().startsWith('<')) {
      const title = /<title>([^<]*)/i.exec(text)?.[1] ?? '';
      return new Failure('web-page', title, status, '', headers);
    }
    const body = parsed(text);
    const fields = Fields.parse((body as { error?: unknown } | null)?.error ?? body);
    const named = Number(/"(?:code|status)":\s*"?([45]\d\d)\b/.exec(text)?.[1] ?? status);
    return new Failure(
      'error',
      (causeIn(body) ?? text) + detailIn(fields.metadata),
      status < 300 ? named : status,
      text,
      headers,
      fields,
    );
  }

  /** A response that is neither a reply nor an error. */
  static ofNoReply(body: string): Failure {
    return new Failure('no-reply', body, 200);
  }

  get reason(): Cause | undefined {
    const { code, type, metadata } = this.fields;
    if (metadata?.reasons) return 'moderation';
    const named = BY_CODE.get(code) ?? BY_CODE.get(type) ?? BY_STATUS[this.status ?? 0];
    return (
      named ??
      (['credit', 'key', 'length'] as const).find((cause) => WORDS[cause].test(this.message))
    );
  }

  get isAboutModel(): boolean {
    return this.reason === 'model' || WORDS.model.test(this.message);
  }

  get wantsResponsesApi(): boolean {
    if (this.status !== 400 && this.status !== 404) return false;
    return this.fields.code === 'OperationNotSupported' || WORDS.responses.test(this.message);
  }

  /** How long a reply OpenRouter says that the account can pay for. */
  get affordableTokens(): number | undefined {
    const tokens = this.status === 402 ? WORDS.affordable.exec(this.message)?.[1] : undefined;
    return tokens === undefined ? undefined : Number(tokens);
  }

  /** The one of the request's parameters that the server refuses, if it names one. */
  refusedAmong(parameters: readonly string[]): string | undefined {
    if (this.status !== 400 && this.status !== 422) return undefined;
    // The body comes last, because some servers quote the whole request in it.
    return [this.fields.param ?? '', this.message, this.body]
      .map((text) => parameters.find((name) => WORDS.parameter(name).test(text)))
      .find(Boolean);
  }

  /** The base URL that a redirect points to. */
  redirectFrom(url: URL): URL | null {
    const location = this.headers?.get('location');
    if (!location || this.status! >= 400 || !URL.canParse(location, url)) return null;
    const to = new URL(location, url);
    to.pathname = to.pathname.replace(/\/(chat\/completions|responses|models)\/?$/, '');
    return to;
  }

  /** LM Studio answers an unknown path with 200 and an error. */
  get isWrongPath(): boolean {
    if (this.status === 404 || this.status === 405) return true;
    return this.status === 200 && (this.kind !== 'error' || WORDS.path.test(this.message));
  }
}

/** JSON if it is that, or else the plain text. */
const parsed = (body: string): unknown => orNothing(() => JSON.parse(body) as unknown) ?? body;

function detailIn({
  provider_name: provider,
  raw,
  reasons,
}: z.infer<typeof Metadata> = {}): string {
  const cause =
    causeIn(typeof raw === 'string' ? parsed(raw) : raw) ?? (raw ? JSON.stringify(raw) : '');
  const parts = [provider, reasons?.join(', '), cause].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join(': ')})` : '';
}

function causeIn(body: unknown, depth = 0): string | undefined {
  if (typeof body === 'string') return body;
  if (typeof body !== 'object' || body === null || depth > 4) return undefined;
  const { error, message, detail, msg, 0: first } = body as Record<string, unknown>;
  return [error, message, detail, msg, first].map((part) => causeIn(part, depth + 1)).find(Boolean);
}

/** How long the server asked to be left alone. */
export function retryAfterSeconds({ headers, body }: Failure): number | null {
  const after = headers?.get('retry-after') ?? '';
  const seconds = [
    parseFloat(headers?.get('retry-after-ms') ?? '') / 1000,
    /^[\d.]+$/.test(after) ? Number(after) : (Date.parse(after) - Date.now()) / 1000,
    // Gemini's, in a google.rpc.RetryInfo.
    Number(/"retryDelay\\?":\s*\\?"([\d.]+)s/.exec(body)?.[1]),
  ].find((value) => !Number.isNaN(value));
  return seconds === undefined ? null : Math.max(0, seconds);
}

/** The cause and the next step. Servers quote the key back at times, so it is taken out. */
export function explainFailure(
  failure: Failure,
  url: URL,
  key: string | null,
  deadline: number,
): ChatError {
  const { kind, status, reason } = failure;
  const at = shownUrl(url);
  // A short key is a placeholder such as "ollama", and hiding it would garble the message.
  const hidden =
    key && key.length >= 8 ? failure.message.replaceAll(key, '[key]') : failure.message;
  const said = abbreviate(hidden.replaceAll(url.search, ''), 400).replace(/\.$/, '');
  const saying = said ? `: ${said}.` : '.';
  const wait = Math.ceil(retryAfterSeconds(failure) ?? 0);
  const tooLong =
    wait > 0 && Date.now() + wait * 1000 >= deadline
      ? ` It asks for a wait of ${wait} s, which is past the model timeout.`
      : '';
  const answered = `${at} answered ${status === 200 ? 'with an error' : status}${saying}${tooLong}`;
  const checkUrl = withVersion(url)
    ? `Check the base URL: it is the part before /chat/completions, and most end in /v1, as in ${url.origin}/v1.`
    : 'Check the base URL: it is the part before /chat/completions.';

  if (kind === 'network' || status === null) {
    return new ChatError('unreachable', `Cannot reach ${at}${saying}`, networkStep(failure, url));
  }
  if (status >= 300 && status < 400) {
    const to = failure.redirectFrom(url);
    return new ChatError(
      'refused',
      `${at} redirects to ${to ? shownUrl(to) : 'another address'}, and your code and key go only where you send them.`,
      'If you trust that address, give it as the base URL.',
    );
  }
  if (status === 200 && kind !== 'error') {
    const what = kind === 'web-page' ? 'a web page, not a reply' : 'no reply in its response';
    return new ChatError('bad-response', `${at} sent ${what}${saying}`, checkUrl);
  }
  if (reason === 'credit') {
    const lower = failure.affordableTokens ? ', or lower the output limit (--max-tokens)' : '';
    return new ChatError('refused', answered, `Check the account's credit and quota${lower}.`);
  }
  if (reason === 'moderation') return new ChatError('refused', answered, 'Try another model.');
  if (reason === 'rate') return new ChatError('rate-limited', answered, 'Try again later.');
  if (reason === 'key') {
    const step = key
      ? 'Check the API key, and that it may use this model.'
      : 'No key was sent: set one in the model picker, or in FORETRACE_API_KEY for the command line.';
    return new ChatError('unauthorized', answered, step);
  }
  if (reason === 'length') {
    const step = 'Give the server a larger context, or use a model that has one.';
    return new ChatError('prompt-too-long', answered, step);
  }
  if (failure.isWrongPath || reason === 'model') {
    const step = failure.isAboutModel ? "Check the model's name." : checkUrl;
    return new ChatError('not-found', answered, step);
  }
  return status >= 400 && status < 500
    ? new ChatError('refused', answered, "Check the model's name, and that it is a chat model.")
    : new ChatError('server', answered, "Try again later, or look in the server's log.");
}

function networkStep({ fields: { code = '' } }: Failure, url: URL): string {
  if (code === 'EPROTO') return `If the server has no TLS, use http://${url.host}.`;
  if (/CERT|SIGNATURE/.test(code)) return 'To trust its certificate, set NODE_EXTRA_CA_CERTS.';
  return presetAt(url)?.startHint ?? 'Check the base URL, the network, and that the server runs.';
}
