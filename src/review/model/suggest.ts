/** The prompt that asks for a faster version, and the reading of its reply. */
import type { HotLine } from '../../core/actual';
import { InputError } from '../../core/errors';
import { formatBytes, formatCount, formatSeconds } from '../../core/format';
import { peakOf, risingLines } from '../../core/peak';
import type { Run } from '../../core/run';
import { lineOf, sourceOf } from '../../core/step';
import { withPlainLineEndings } from '../../host/files';
import { languageNamed } from '../../languages/registry';
import { suppliedAsker, type SuppliedAsker } from '../../predict/asker';
import type { ChatReply } from '../../predict/chat';
import { CODE_BUDGET_CHARS } from '../../predict/prompt/code';
import { fenced, paragraphs } from '../../predict/prompt/sections';
import { splitReasoning } from '../../predict/reply/reasoning';
import { unmasked } from '../../predict/secrets';
import { codeBlocksIn, indented } from '../versions/pasted';
import { splice } from '../versions/splice';
import { readClaim, saysSomething } from './claim';
import { excerptOf, wordsIn } from './excerpt';
import { outgoingOf, type Outgoing } from './outgoing';

const MOST_HOT_LINES = 8;

export interface Suggestion {
  /** The model's code as it wrote it, with a placeholder for each secret. */
  code: string;
  /** The whole file, with that code in it; or else why there is no such file. */
  placed: { text: string } | { problem: string };
  /** What the model said of its own change. Null if it said nothing that can be read. */
  author: SuppliedAsker | null;
}

async function codeSection(
  { sources: [source], actual, target }: Run,
  name: string,
): Promise<string> {
  const language = languageNamed(target.language)!;
  const syntax = await language.syntax();
  const hits = (actual.trace?.hits ?? []).filter(({ place }) => sourceOf(place) === 0);
  const hot = (actual.hotLines ?? [])
    .filter(({ file }) => file === source!.file)
    .slice(0, MOST_HOT_LINES);
  const excerpt = (lines: number[]): string =>
    excerptOf(source!, { lines: new Set(lines), names: wordsIn(name) }, language, syntax);
  const whole = excerpt(hits.map(({ place }) => lineOf(place)));
  const text = whole.length <= CODE_BUDGET_CHARS ? whole : excerpt(hot.map(({ line }) => line));
  return paragraphs(
    `${source!.file}, without the code that the call does not need:`,
    fenced(text.slice(0, 2 * CODE_BUDGET_CHARS)),
  );
}

function measuredSection({ actual, sources }: Run): string {
  const list = (
    title: string,
    lines: HotLine[] | null,
    cost: (line: HotLine) => string,
  ): string | null =>
    lines?.length
      ? [
          title,
          ...lines.slice(0, MOST_HOT_LINES).map((line) => {
            const text = sources.find(({ file }) => file === line.file)?.text ?? '';
            const code = text.split('\n')[line.line - 1]?.trim();
            const hits = line.hits === null ? '' : `, run ${formatCount(line.hits)} times`;
            return `- ${line.file}:${line.line} (${cost(line)}${hits}): ${code}`;
          }),
        ].join('\n')
      : null;
  const peak = peakOf(actual);
  const rises = risingLines(actual).map((rise) => ({ ...rise, hits: null, seconds: null }));
  const figures = [
    actual.seconds !== null && `It took ${formatSeconds(actual.seconds)}.`,
    peak && `Its peak memory was ${formatBytes(peak.bytes)}.`,
  ];
  return paragraphs(
    figures.filter(Boolean).join(' '),
    list('Where the time went:', actual.hotLines, ({ seconds }) => formatSeconds(seconds ?? 0)),
    list('Where native memory rose:', rises.length > 0 ? rises : null, ({ bytes }) =>
      formatBytes(bytes ?? 0),
    ),
    list('Where memory was allocated:', actual.allocLines, ({ bytes }) => formatBytes(bytes ?? 0)),
  );
}

/** `run` is the original, measured. */
export async function suggestionPrompt(run: Run, name: string): Promise<Outgoing> {
  const { call, setup, test, testSource, language } = run.target;
  const prompt = paragraphs(
    `Make ${name} faster, in this ${languageNamed(language)?.name ?? language} code.`,
    await codeSection(run, name),
    `This was measured on ${run.runtime.version}:`,
    fenced(call === null ? (testSource ?? test!) : [setup, call].filter(Boolean).join('\n')),
    measuredSection(run),
    'For every input that it accepts now, it must return the same value, raise the same type of exception, print the same, and change and share its arguments in the same way. Keep its name, parameters and documentation, and add no dependency.',
    `Reply with one fenced code block that has each function of ${run.target.file} that you change, whole, and any new imports or helpers. Then give a JSON object with what you predict for that call: "speedup" (old time divided by new), "memoryRatio" (new peak divided by old), "sameBehaviour" (true or false) and "reason" (one sentence).`,
  );
  const hot = [run.actual.hotLines, run.actual.allocLines].flatMap(
    (lines) => lines?.slice(0, MOST_HOT_LINES) ?? [],
  );
  return outgoingOf(
    prompt,
    run.target.root,
    [run.target, ...hot].map(({ file }) => file),
  );
}

/** `run` is the original, and `outgoing` the prompt that `reply` answers. */
export async function readSuggestion(
  { model, reply }: { model: string; reply: ChatReply },
  outgoing: Outgoing,
  { sources: [source], target }: Run,
  name: string,
): Promise<Suggestion> {
  const { answer } = splitReasoning(withPlainLineEndings(reply.text));
  const syntax = await languageNamed(target.language)!.syntax();
  const blocks = codeBlocksIn(answer);
  const code = blocks.map((block) => indented(block.code, '')).join('\n\n');
  const said = blocks.reduce((rest, { whole }) => rest.replace(whole, ''), answer);
  const author = saysSomething(readClaim(said))
    ? { ...suppliedAsker(reply.text, model), prompt: outgoing.text, answer: said }
    : null;
  const { text, file } = source!;
  const place = (): Suggestion['placed'] => {
    const where = { file, target: name, takesLater: true };
    const spliced = code && splice(text, unmasked(code, outgoing), where, syntax);
    if (spliced && spliced.text !== text) return { text: spliced.text };
    const why = reply.finish === 'length' ? 'ran out of tokens before it gave a' : 'gives no';
    return { problem: `The reply ${why} changed version of ${name}.` };
  };
  try {
    return { code, author, placed: place() };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { code, author, placed: { problem: error.problem } };
  }
}
