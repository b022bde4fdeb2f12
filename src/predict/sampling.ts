/** How a model is asked to generate, apart from the prompt. */
import * as z from 'zod';
import { InputError } from '../core/errors';
import { EFFORTS } from '../core/vocabulary';

export const Sampling = z.object({
  /** Null leaves it to the server. */
  temperature: z.number().min(0).max(2).nullable().optional(),
  /** The most tokens in one reply. A reasoning model can spend any small limit before it answers. */
  maxTokens: z.int().min(1).optional(),
  reasoningEffort: z.enum(EFFORTS).optional(),
});
export type Sampling = z.infer<typeof Sampling>;

/** As flags and models' names spell them. */
export const SAMPLING_NAMES = {
  temperature: 'temperature',
  maxTokens: 'max-tokens',
  reasoningEffort: 'reasoning-effort',
} as const;
const FIELDS = Sampling.keyof().options;

export const samplingIn = ({ temperature, maxTokens, reasoningEffort }: Sampling): Sampling => ({
  temperature,
  maxTokens,
  reasoningEffort,
});

/** Their makers say that these loop, or reason worse, at a low temperature. */
const NOT_AT_ZERO =
  /gemini-(?:[3-9]|\d\d|(?:pro|flash|flash-lite)-latest)|qwen-?[3-9](?!\d*b)|qwq|deepseek-r1/i;

export const advisesAgainstZero = (model: string): boolean => NOT_AT_ZERO.test(model);

/** `openai:gpt-5,reasoning-effort=high`: the name as it is shown, with the settings of its own. */
export function nameWith(model: string, sampling: Sampling): string {
  const given = FIELDS.filter((field) => sampling[field] !== undefined);
  const settings = given.map((field) => `${SAMPLING_NAMES[field]}=${sampling[field] ?? 'default'}`);
  return [model, ...settings].join(',');
}

/** The reverse of `nameWith`. */
export function splitName(written: string): { model: string; own: Sampling } {
  const [, model = '', list = ''] = /^(.*?)((?:,\s*[\w-]+=[^,]*)*)$/s.exec(written)!;
  const own: Record<string, unknown> = {};
  for (const setting of list.split(',').slice(1)) {
    const [name, text = ''] = setting.split('=').map((part) => part.trim());
    const field = FIELDS.find((each) => SAMPLING_NAMES[each] === name);
    const value = text === 'default' ? null : /^[\d.]+$/.test(text) ? Number(text) : text;
    if (field === undefined || !Sampling.shape[field].safeParse(value).success) {
      throw new InputError(
        'bad-model',
        `"${setting.trim()}" is not a setting for ${model}.`,
        `After its name, give temperature=0 to 2 or default, max-tokens=N, or reasoning-effort=${EFFORTS.join('|')}.`,
      );
    }
    own[field] = value;
  }
  return { model, own };
}
