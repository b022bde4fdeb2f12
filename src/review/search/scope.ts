import { namesIn } from '../../core/words';
import type { InputSyntax } from '../../languages/inputs';
import type { Language } from '../../languages/language';
import { freeName } from '../../languages/signature';
import { keyOf, type Input } from '../format';
import type { Places } from './places';

/** Adds code of the search's own to inputs. They run among the file's names, and must hide none. */
export class Scope {
  readonly syntax: InputSyntax;
  private readonly names: ReadonlySet<string>;

  /** `texts` are the file's, in each version. */
  constructor(
    readonly places: Places,
    private readonly language: Pick<Language, 'declare'>,
    private readonly texts: readonly string[],
  ) {
    this.syntax = places.syntax;
    this.names = new Set(texts.flatMap(namesIn));
  }

  /** Whether the original defines or imports it. */
  has(name: string): boolean {
    return (
      this.names.has(name) &&
      this.syntax.findStatements(this.texts[0]!).some(({ names }) => names.includes(name))
    );
  }

  freeName(wanted: string, input: Input): string {
    return freeName(wanted, new Set([...this.names, ...namesIn(keyOf(input))]));
  }

  declare(name: string, value: string): string {
    return this.language.declare(name, value);
  }

  readonly statement = (expression: string): string => this.syntax.phrases.statement(expression);

  withSteps({ setup, call }: Input, ...statements: string[]): Input {
    return { setup: [setup, ...statements].filter(Boolean).join('\n'), call };
  }
}
