import type { Note } from '../../core/actual';
import { abbreviate } from '../../core/format';
import { Difference, type Behaviour, type Finding, type Input } from '../format';
import type { ReviewSpec } from '../spec';
import type { Versions } from '../versions/types';
import { acceptedFor, type Entry } from './accepted-file';
import { matcherOf } from './identity';

type Accepted = NonNullable<Behaviour['accepted']>[number];

/** The differences that a review goes on past, and which of them it has met. */
export class Acceptance {
  private readonly entries: (Entry & { matches: (id: string) => boolean; met?: Accepted })[];

  constructor(
    private readonly given: readonly string[] = [],
    committed: readonly Entry[] = [],
  ) {
    this.entries = [...given.map((difference): Entry => ({ difference })), ...committed].map(
      ({ difference, reason }) => ({ difference, reason, matches: matcherOf(difference) }),
    );
  }

  /** Throws `InputError` if the project's file cannot be read. */
  static of({ accept }: ReviewSpec, { projects, pairs }: Versions): Acceptance {
    return new Acceptance(accept, acceptedFor(projects.old.root, pairs[0]!.file.old));
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  /** With `counts`, the difference is kept as the example of what accepts it. */
  accepts(difference: Difference, input: Input | null = null, counts = true): boolean {
    const { id } = difference;
    const entry = id === undefined ? undefined : this.entries.find(({ matches }) => matches(id));
    if (entry && counts) {
      const { difference: by, reason } = entry;
      entry.met ??= { by, reason, input, difference: Difference.parse(difference) };
    }
    return entry !== undefined;
  }

  /** For a review's `behaviour`. */
  get report(): Pick<Behaviour, 'accepted'> {
    const accepted = this.entries.flatMap(({ met }) => met ?? []);
    return accepted.length > 0 ? { accepted } : {};
  }

  /** A review that stops at a difference may do so because an identity was mistyped. */
  notes(finding: Finding | null): Note[] {
    return this.entries
      .slice(0, finding ? this.given.length : 0)
      .filter(({ met }) => met === undefined)
      .map(({ difference }) => ({
        code: 'accept-unused',
        text: `No difference found so far is the accepted ${JSON.stringify(abbreviate(difference, 120))}.`,
      }));
  }
}
