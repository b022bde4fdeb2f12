export type Literal =
  | { kind: 'nothing' }
  | { kind: 'boolean'; value: boolean }
  | { kind: 'integer'; value: bigint }
  | { kind: 'float'; value: number }
  | { kind: 'complex'; parts: [number, number] }
  | { kind: 'text' | 'bytes'; value: string }
  | { kind: 'list' | 'tuple' | 'set'; items: Literal[] }
  | { kind: 'map'; entries: [Literal, Literal][]; ordered?: boolean }
  /** An enum's, as in `<Color.RED: 1>`. Flags have several names, sorted and joined by `|`. */
  | { kind: 'member'; name: string; holds: Literal | null }
  /** Any other `Name(arguments)`, or a bare name. */
  | Call;

export interface Call {
  kind: 'call';
  name: string;
  items: Literal[];
  /** Each item's keyword, where any has one. */
  names?: (string | null)[];
  /** Written `Name { a: 1 }`: its fields, which need not be its constructor's arguments. */
  printed?: boolean;
}
