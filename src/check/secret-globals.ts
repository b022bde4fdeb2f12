import type { Source } from '../core/outline';
import type { Recording } from '../core/recording';
import { parseLiteral } from '../core/score/literal';
import { Hider } from '../observe/hide-secrets';
import { looksSecret } from '../predict/secrets';

/**
 * A module often reads its keys into globals as it loads. Those that look like secrets are hidden
 * throughout the recording, unless the run's sources spell them out anyway.
 */
export function withoutSecretGlobals(recording: Recording, sources: readonly Source[]): Recording {
  const { frames, names, values, changes } = recording;
  const modules = new Set(frames.map(({ globals }) => globals));
  const [seen, loaded] = [new Set<string>(), new Set<string>()];
  const secrets: Record<string, string> = {};
  const look = (global: string, name: string, index: number): void => {
    const value = values[index];
    if (!value || seen.has(`${index} ${name}`)) return;
    seen.add(`${index} ${name}`);
    for (const [key, child] of value.children ?? []) look(global, key, child);
    const quote = /^b?(['"])/.exec(value.text)?.[1];
    const text = value.text.replace(/…$/, quote ?? '');
    const literal = quote && looksSecret(`${name} = ${text}`) ? parseLiteral(text) : null;
    if (literal?.kind !== 'text' && literal?.kind !== 'bytes') return;
    if (sources.some((source) => source.text.includes(literal.value))) return;
    secrets[global in secrets ? `${global}.${index}` : global] = literal.value;
  };
  for (let at = 0; at < changes.length; at += 4) {
    const [frame, name] = [changes[at + 1], names[changes[at + 2]!]!];
    if (!modules.has(frame)) continue;
    // What the call itself puts there, such as hashes, is judged by the global's name alone.
    const isFirst = !loaded.has(`${frame} ${name}`);
    loaded.add(`${frame} ${name}`);
    if (isFirst || looksSecret(`${name} = 'text'`)) look(name, name, changes[at + 3]! - 1);
  }
  return new Hider(secrets).within(recording);
}
