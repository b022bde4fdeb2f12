/** What to send to one model at one endpoint, as far as its refusals have shown. */
import { abbreviate, formatCount } from '../../core/format';
import type { ChatMessage } from '../chat';
import type { Preset } from '../presets';
import type { Sampling } from '../sampling';
import type { Failure } from './failure';

type Fields = Record<string, unknown>;

/** With fewer, a reply would only be cut off. */
const FEWEST_TOKENS = 1_000;
/** The credit that is left shrinks while other requests run. */
const SHARE_OF_CREDIT = 0.9;

export class Dialect {
  private constructor(
    /** Some of OpenAI's models are served only by its Responses API. */
    readonly api: 'chat' | 'responses',
    private readonly fields: Fields,
    /** What the user asked for in so many words. */
    private readonly wanted: Sampling,
    /** How the request differs from that. */
    readonly warnings: readonly string[],
  ) {}

  static first(wanted: Sampling, temperature: number | null, preset?: Preset): Dialect {
    const { maxTokens, reasoningEffort: effort } = wanted;
    const asks = effort && preset?.effort;
    const fields = {
      stream_options: { include_usage: true },
      stream: true,
      ...(temperature !== null && { temperature }),
      ...(maxTokens !== undefined && { max_tokens: maxTokens }),
      ...(effort && (asks === 'nested' ? { reasoning: { effort } } : { reasoning_effort: effort })),
    };
    const ignored = `${preset?.name} ignores the reasoning effort at this endpoint.`;
    const chat = new Dialect('chat', fields, wanted, asks === 'ignored' ? [ignored] : []);
    return asks === 'responses' ? chat.forResponses() : chat;
  }

  get isStreamed(): boolean {
    return 'stream' in this.fields;
  }

  body(model: string, messages: readonly ChatMessage[]): Fields {
    // The Responses API keeps each request on its servers unless it is told not to.
    const asked = this.api === 'chat' ? { messages } : { input: messages, store: false };
    return { model, ...asked, ...this.fields };
  }

  /** The dialect that may pass where this one was refused. It holds for later requests too. */
  after(failure: Failure): Dialect | undefined {
    if (this.api === 'chat' && failure.wantsResponsesApi) return this.forResponses();
    const refused = failure.refusedAmong(Object.keys(this.fields));
    if (refused === undefined) return undefined;
    const { [refused]: value, ...rest } = this.fields;
    if (refused === 'max_tokens') return this.with({ ...rest, max_completion_tokens: value });
    if (refused === 'stream') delete rest.stream_options;
    const isOurs =
      refused.startsWith('stream') ||
      (refused === 'temperature' && this.wanted.temperature === undefined);
    const said = abbreviate(failure.message, 200);
    return this.with(
      rest,
      isOurs ? undefined : `The server refused ${refused}, so it was left out: ${said}`,
    );
  }

  /** With no limit, OpenRouter wants credit for the longest reply that the model can give. */
  withinCredit({ affordableTokens = 0 }: Failure): Dialect | undefined {
    const most = Math.floor(affordableTokens * SHARE_OF_CREDIT);
    if (
      this.api !== 'chat' ||
      this.wanted.maxTokens !== undefined ||
      'max_tokens' in this.fields ||
      most < FEWEST_TOKENS
    )
      return undefined;
    const warning = `The reply was limited to ${formatCount(most)} tokens, which is what the account's credit allows.`;
    return this.with({ ...this.fields, max_tokens: most }, warning);
  }

  private with(fields: Fields, warning?: string): Dialect {
    return new Dialect(this.api, fields, this.wanted, [
      ...this.warnings,
      ...(warning ? [warning] : []),
    ]);
  }

  private forResponses(): Dialect {
    const { stream, temperature } = this.fields;
    const { maxTokens, reasoningEffort: effort } = this.wanted;
    const fields = {
      stream,
      temperature,
      max_output_tokens: maxTokens,
      reasoning: effort && { effort },
    };
    const given = Object.entries(fields).filter(([, value]) => value !== undefined);
    return new Dialect('responses', Object.fromEntries(given), this.wanted, []);
  }
}
