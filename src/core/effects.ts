import type { Effect } from './actual';
import { abbreviate, plural } from './format';

const VERBS = { write: 'wrote to', program: 'started', connection: 'connected to' } as const;
const MOST_NAMED = 3;

/** Continues "The call …": `wrote to log.txt and started git`. */
export function describeEffects(effects: readonly Effect[]): string {
  const parts = effects
    .slice(0, MOST_NAMED)
    .map(({ kind, what }) => `${VERBS[kind]} ${abbreviate(what, 120)}`);
  const more = effects.length - parts.length;
  if (more > 0) parts.push(`had ${plural(more, 'more side effect')}`);
  return parts.length < 2 ? parts.join('') : `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}`;
}
