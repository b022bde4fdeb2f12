/** A file as what it does, for telling a change in the code from one in its comments or layout. */

/** Two stretches of code with the same tokens' texts do the same. */
export interface Token {
  line: number;
  text: string;
  /** The variable that it names, or the member as `.name`. */
  uses?: string;
}

/** One name that a top-level statement imports, or lists as exported. */
export interface Binding {
  kind: 'import' | 'export';
  name: string;
  /** The statement's lines. Several bindings may share them. */
  start: number;
  end: number;
  /** A statement that binds this name alone. Absent where the statement also does other things. */
  text?: string;
  /** For an import. `name` is `*` for the whole module, or for its default. */
  source?: { module: string; name: string };
}

export interface Tokens {
  /** Without comments, docstrings, and types that leave nothing behind. */
  tokens: Token[];
  bindings: Binding[];
  /** Whether a function's or a variable's name is meant for the project alone. */
  isPrivate(name: string): boolean;
}
