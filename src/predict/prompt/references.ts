/** Finds the parts that a piece of code names, in its own file and through its imports. */
import { isCell } from '../../core/cells';
import { append } from '../../core/lists';
import type { Source } from '../../core/outline';
import { codeOf, namesIn } from '../../core/words';
import { projectImports, type Imported } from './imports';
import { EXPORTED, isExports, isImport, withFillers, type Part } from './parts';
import { isPython } from './prose';

export interface Reference {
  /** All that makes one name what it is: its definitions, and the statements that fill it. */
  parts: Part[];
  isCall: boolean;
}

export interface DividedFile {
  source: Source;
  parts: Part[];
}

interface Names {
  named: Map<string, Part[]>;
  changing: Map<string, Part[]>;
  imports: Imported[];
}

export type Indexed = DividedFile & Names;

const USE =
  /((?<!\.\.)\.|\b(?:map|filter|reduce|forEach|sort)\(|\bkey=|@)?([\p{L}_$#][\p{L}\d_$]*)(?=(\()?)/gu;
/** A name that is an argument by itself. If it is a function's, that may be called. */
export const HANDED = /(?<=[(,]\s?|[(,] ?\w+=)[\p{L}_$][\p{L}\d_$]*(?=[^()\n]*\))(?=[,)])/gu;
const CONSTRUCTOR = /^(__(init|new|post_init)__|constructor)$/;
const REEXPORTS = 3;

const holdersOf = (part?: Part): Part[] =>
  part?.holder ? [part.holder, ...holdersOf(part.holder)] : [];

/** The names that are surely a function's own: its parameters, and what its outermost block binds. */
function localsOf({ name, code, file }: Part): Set<string> {
  const header = name && /^[^@\n]*?\(([^()]*)\).*[:{]\n( +)/m.exec(code);
  if (!header || /^\s*(global|nonlocal) /m.test(code)) return new Set();
  const [list, indent] = [header[1]!, header[2]!];
  const parameters = [...list.matchAll(/(?:^|,)\s*\**(\w+)\b(?! ?= ?\1\b)/g)];
  const keyword = isPython(file) ? '' : '(?:var|let|const) ';
  const bound = code.matchAll(new RegExp(`^${indent}${keyword}(\\w+) = `, 'gm'));
  return new Set([...parameters, ...bound].map(([, each]) => each!));
}

export class References {
  private readonly indexed = new Map<string, Indexed | undefined>();
  private readonly held = new Map<Part, Part[]>();
  private readonly stepped: Indexed[];

  constructor(
    private readonly root: string,
    files: DividedFile[],
    /** Gives a project file that took no step, if it may be shown. */
    private readonly open: (file: string) => DividedFile | undefined,
  ) {
    const cells = files.filter(({ source }) => isCell(source.file));
    // A notebook's cells are one scope, so each knows the names and imports of all.
    const shared =
      cells[0] && this.namesOf(cells[0], withFillers(cells.flatMap(({ parts }) => parts)));
    this.stepped = files.map((each) => this.index(each, cells.includes(each) ? shared : undefined));
  }

  /** Those that were given, and then those that were opened. */
  files(): Indexed[] {
    return [...this.indexed.values()].flatMap((each) => each ?? []);
  }

  membersOf(holder: Part): Part[] {
    return this.held.get(holder) ?? [];
  }

  constructorsOf(holder: Part): Part[] {
    return this.membersOf(holder).filter(({ defines }) => CONSTRUCTOR.test(defines[0] ?? ''));
  }

  /** `lines` stand in `part`. With none, they are the call, set-up or test, which may name anything. */
  in(lines: string[], part?: Part): Reference[] {
    const home = part ? this.indexed.get(part.file)! : this.stepped[0]!;
    const own = part ? [] : projectImports(this.root, home.source.file, lines.join('\n'));
    const locals = part ? localsOf(part) : new Set();
    // What a set-up hands to a function may be called there.
    const handed = new Set(part ? [] : codeOf(lines.join('\n')).match(HANDED));
    const uses = new Map<string, Reference>();
    for (const [, lead, name, bracket] of lines.flatMap((line) => [
      ...codeOf(line).matchAll(USE),
    ])) {
      const isMember = lead === '.';
      const isCall =
        Boolean(bracket ?? (lead && !/[.@]/.test(lead))) || (!isMember && handed.has(name!));
      const key = `${isMember} ${isCall} ${name}`;
      if (uses.has(key) || (!isMember && locals.has(name))) continue;
      const near = isMember ? this.members(name!, home) : this.visible(name!, home, part);
      const far = this.imported(name!, [...own, ...home.imports], isMember, REEXPORTS);
      const found = [...near, ...far];
      const anywhere = (): Part[] => this.stepped.flatMap((file) => this.visible(name!, file));
      const isUnplaced =
        !part && found.every(isImport) && (!isMember || this.mayFollowDot(name!, lines));
      const parts = isUnplaced ? [...found, ...new Set(anywhere())] : found;
      uses.set(key, { parts: parts.filter((each) => each !== part), isCall });
    }
    return [...uses.values()].filter(({ parts }) => parts.length > 0);
  }

  /** Whether `x.name` in the set-up may mean what a file defines, and not a built-in method. */
  private mayFollowDot(name: string, lines: string[]): boolean {
    const statements = this.stepped.flatMap(({ parts }) => parts.filter((part) => !part.name));
    const imports = [
      ...lines.filter((line) => /\b(import|require)\b/.test(line)).flatMap(namesIn),
      ...statements.filter(isImport).flatMap(({ defines }) => defines),
    ];
    const roots = lines.flatMap((line) =>
      (line.match(/[\w$.]+/g) ?? []).flatMap((path) => {
        const [root, ...rest] = path.split('.');
        return rest.includes(name) ? root! : [];
      }),
    );
    return (
      roots.some((root) => imports.includes(root)) ||
      statements.some(({ code }) => code.includes(name) && namesIn(codeOf(code)).includes(name))
    );
  }

  private namesOf({ source }: DividedFile, parts: Part[]): Names {
    const [named, changing] = [new Map<string, Part[]>(), new Map<string, Part[]>()];
    for (const part of parts) {
      if (part.holder) append(this.held, part.holder, part);
      for (const name of new Set(part.defines)) append(named, name, part);
      for (const name of new Set(part.name === null ? part.changes : []))
        append(changing, name, part);
    }
    const text = parts.map(({ code }) => code).join('\n');
    return { named, changing, imports: projectImports(this.root, source.file, text) };
  }

  private index(file: DividedFile, names = this.namesOf(file, file.parts)): Indexed {
    const indexed = { ...file, ...names };
    this.indexed.set(file.source.file, indexed);
    return indexed;
  }

  private fileAt(file: string): Indexed | undefined {
    if (!this.indexed.has(file)) {
      const opened = this.open(file);
      this.indexed.set(file, opened && this.index(opened));
    }
    return this.indexed.get(file);
  }

  /** What a name with no dot before it stands for. */
  private visible(name: string, file: Indexed, reader?: Part): Part[] {
    const around = holdersOf(reader);
    const isInReach = (part: Part): boolean =>
      holdersOf(part).every((holder) => !holder.isScope || around.includes(holder));
    // Only a class's own statements know its members by their bare names.
    const isBare = ({ isMember, holder }: Part): boolean =>
      !isMember || (holder !== null && holder === reader?.holder && reader.name === null);
    const parts = (file.named.get(name) ?? []).filter((part) => isBare(part) && isInReach(part));
    const isData =
      parts.length > 0 &&
      parts.every((part) => part.name === null && !part.isClass && !isImport(part));
    return isData ? [...parts, ...(file.changing.get(name) ?? []).filter(isInReach)] : parts;
  }

  private members(name: string, home: Indexed): Part[] {
    const scopes = new Set([home, ...this.stepped].map(({ named }) => named));
    return [...scopes].flatMap((named) =>
      (named.get(name) ?? []).filter(({ isMember }) => isMember),
    );
  }

  private imported(local: string, imports: Imported[], isMember: boolean, depth: number): Part[] {
    return imports.flatMap((each) => {
      if (each.local !== local || each.isMember !== isMember || depth === 0) return [];
      const file = this.fileAt(each.file);
      if (file === undefined) return [];
      const exported = (file.named.get(each.name) ?? []).filter(({ holder }) => !holder?.isClass);
      const found = [
        ...new Set([...this.visible(each.name, file), ...exported]),
        ...this.imported(each.name, file.imports, false, depth - 1),
      ];
      const whole = (part: Part): Part[] => [
        part,
        ...(isExports(part) ? this.membersOf(part) : []),
      ];
      return found.length > 0 ? found : (file.named.get(EXPORTED) ?? []).flatMap(whole);
    });
  }
}
