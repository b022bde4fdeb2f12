/** Finds secrets in text that is about to go to a model. */
import type { Argument } from '../core/actual';
import { edited } from '../core/spans';

type Range = readonly [from: number, to: number];

/** These read files, obey a `secretlint-disable` comment, or are covered by the URL shape below. */
const UNUSED_RULES = /-(gcp|filter-comments|basicauth|database-connection-string)$/;

/** What secretlint lets through: URLs, connection strings, a bearer token, and a key that was cut short. */
const SHAPES = [
  /:\/\/[^\s:/@'"`]*:(?![{$%])([^\s/'"`]+)@/dg,
  /(?:[;?&]|\w=[^\s,()]+ )(?:pwd|password|secret|api_?key)=(?![{$%])([^\s;&'"`]+)/dgi,
  /\bBearer ([\w.~+/=-]{16,})/dg,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----((?:[\w+/=\s]|\\+[nr]){40,})/dg,
];

/** A bare `token` is left to its value, since every parser has one. */
const SECRET_NAME =
  /passw|passphrase|pwd|secret|credential|(api|access|auth|private)[_-]?(key|token)/i;
/** A text that is assigned to such a name, or is its value in a mapping. */
const NAMED_TEXT = new RegExp(
  String.raw`(?:${SECRET_NAME.source})\w{0,40}['"\]]{0,2}(?:: \w+)? *(?:=>|[:=]) *[rb]?(?<quote>['"\x60])(?<secret>(?:\\.|(?!\k<quote>)[^\\\n])+)\k<quote>`,
  'dgi',
);

/** The second of `auth=('name', 'password')`, and what a comment gives as a password. */
const NAMED_IN_PASSING = [
  /(?:auth|login|credentials?) *[=:(] *[([]? *(['"])[^'"\n]*\1, *(['"])(?<secret>.{1,200}?)\2/dgi,
  new RegExp(
    String.raw`(?:#|(?<!:)//).{0,200}?(?:${SECRET_NAME.source})\w* *[:=] *(?<secret>\S+)`,
    'dgi',
  ),
];

async function rangesByValue(text: string): Promise<Range[]> {
  const [{ lintSource }, preset] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  const rules = preset.rules
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } }));
  // The letter of an escape would hide the start of a token that follows it.
  const content = text.replace(/\\[nrt]/g, '  ');
  const { messages } = await lintSource({
    source: { content, filePath: 'text', contentType: 'text' },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  return [
    ...messages.map(({ range, data }): Range => {
      // A rule's range may begin at the name before the secret, but its data is the secret itself.
      const { KEY: key } = (data ?? {}) as { KEY?: string };
      const at = key ? content.indexOf(key, range[0]) : -1;
      return at < 0 ? range : [at, at + key!.length];
    }),
    ...SHAPES.flatMap((shape) => [...text.matchAll(shape)].map(({ indices }) => indices![1]!)),
  ];
}

/** A long word of letters and digits in a string, as most keys are. */
const KEY_LIKE = /['"`](?=[\w+/=.-]*\d)(?=[\w+/=.-]*[a-z])[\w+/=.-]{20,}['"`]/i;

/** A quick test that errs towards yes, for code that may as well be left out. */
export const looksSecret = (code: string): boolean =>
  [KEY_LIKE, NAMED_TEXT, ...SHAPES, ...NAMED_IN_PASSING].some((shape) => code.search(shape) >= 0);

/** By its name, by a name inside its value, or by what its value looks like. */
export async function mayHoldSecret({ name, value }: Argument): Promise<boolean> {
  const text = `${name} = ${value}`;
  return SECRET_NAME.test(text) || (await rangesByValue(text)).length > 0;
}

export interface Masked {
  text: string;
  /** What each placeholder in `text` stands for. Equal secrets share one. */
  secrets: Map<string, string>;
}

function masked(text: string, ranges: readonly Range[]): Masked {
  const merged: [number, number][] = [];
  for (const [from, to] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && from < last[1]) last[1] = Math.max(last[1], to);
    else merged.push([from, to]);
  }
  const placeholders = new Map<string, string>();
  const edits = merged.map(([from, to]) => {
    const secret = text.slice(from, to);
    if (!placeholders.has(secret)) placeholders.set(secret, `<secret-${placeholders.size + 1}>`);
    return { from, to, text: placeholders.get(secret)! };
  });
  const secrets = new Map([...placeholders].map(([secret, placeholder]) => [placeholder, secret]));
  return { text: edited(text, edits), secrets };
}

/** Code with a placeholder for each secret, known by its value or by the name that it is given. */
export async function maskSecrets(code: string): Promise<Masked> {
  const named = [NAMED_TEXT, ...NAMED_IN_PASSING]
    .flatMap((pattern) => [...code.matchAll(pattern)])
    .map(({ indices }) => indices!.groups!.secret!);
  return masked(code, [...(await rangesByValue(code)), ...named]);
}

export const unmasked = (text: string, { secrets }: Pick<Masked, 'secrets'>): string =>
  text.replace(/<secret-\d+>/g, (placeholder) => secrets.get(placeholder) ?? placeholder);

/** Values that a test's fixtures made. One that is masked counts as cut: a model cannot know it. */
export const maskArguments = (given: readonly Argument[]): Promise<Argument[]> =>
  Promise.all(
    given.map(async (one) => {
      const { text } = masked(one.value, await rangesByValue(one.value));
      return text === one.value ? one : { ...one, value: text, cut: true };
    }),
  );
