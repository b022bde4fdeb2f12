import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { types } from 'node:util';
import threads from 'node:worker_threads';
import { orNothing } from '../../../../core/errors';
import { LIMITS } from '../../../../core/limits';
import type { OutlineFunction } from '../../../../core/outline';
import { relativeTo } from '../../../../host/files';
import { before, shielded, withOwnBuiltins } from '../builtins';
import type { Channel } from '../channel';
import { standIns } from '../load/other-hooks';
import { Sources } from '../load/sources';
import type { Unit } from '../runtime';
import { Scripts, type Ran, type Script } from './scripts';

// Taken now, because a test may mock them.
const { statSync } = fs;
const realPath = fs.realpathSync.native;

const REASONS = {
  loaded: 'it was loaded in a way that Foretrace does not reach',
  large: 'its file is too large to trace',
  copied: 'the program compiled its text anew',
  sent: 'its text was sent to a worker thread',
};

/** Shorter code than this could be anyone's. */
const TELLING_LENGTH = 8;

/** A function's text without its head and braces, which code that copies it often changes. */
function coreOf(text: string): string {
  const inside = text.endsWith('}') ? text.slice(text.indexOf('{') + 1, -1) : text;
  return inside.replaceAll('\r\n', '\n').trim();
}

/** It was compiled from text, and not loaded as a module. */
const mayBeCopy = ({ url }: Script): boolean => !/^(node|file):/.test(url) && !path.isAbsolute(url);

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** The strings in a message to a thread, found without running a getter or a proxy's trap. */
function stringsIn(value: unknown, depth = 4): string[] {
  if (typeof value === 'string') return [value];
  if (depth === 0 || typeof value !== 'object' || value === null) return [];
  if (types.isProxy(value) || ArrayBuffer.isView(value)) return [];
  if (Array.isArray(value) && value.length > 100) return [];
  return Object.values(Object.getOwnPropertyDescriptors(value)).flatMap((field) =>
    stringsIn(field.value, depth - 1),
  );
}

/**
 * Finds project code that runs with no steps, among the scripts that V8 has compiled: one that is
 * named for a project file and lacks the probe's code, or one that holds project text which the
 * program got hold of. V8 is asked to count calls only once there is such a thing to look for.
 */
export class UnseenWatch {
  private readonly scripts = new Scripts();
  private readonly sources: Sources;
  private readonly units: Unit[] = [];
  /** The project's files that the program read, and its functions' texts, each with a site. */
  private readonly filesRead = new Set<string>();
  private readonly texts = new Map<string, number>();
  private readonly sent = new Set<string>();
  private begun = false;

  constructor(
    private readonly channel: Channel,
    counters: Int32Array,
  ) {
    const { request } = channel;
    this.sources = new Sources({ request, variant: 'plain', watch: null, test: null, counters });
    const read = shielded(([file]: unknown[]): void => {
      if (typeof file === 'string' || file instanceof URL) this.read(String(file));
    });
    before(fs, ['readFileSync', 'readFile'], read);
    before(fs.promises, ['readFile'], read);
    const sending = (given: unknown[]): void => {
      if (this.texts.size + this.filesRead.size > 0) withOwnBuiltins(() => this.sending(given));
    };
    before(threads.Worker.prototype, ['postMessage'], sending);
    threads.Worker = new Proxy(threads.Worker, {
      construct(Worker, given, newTarget) {
        sending(given);
        return Reflect.construct(Worker, given, newTarget) as object;
      },
    });
  }

  add(unit: Unit): void {
    this.units.push(unit);
  }

  gaveText(text: string, site: number): void {
    if (coreOf(text).length < TELLING_LENGTH) return;
    this.texts.set(coreOf(text), site);
    if (this.begun) this.scripts.startCounting();
  }

  readonly begin = shielded((): void => {
    let suspect = this.filesRead.size > 0;
    this.scripts.each((script) => {
      suspect ||= this.bareFile(script) !== null || this.copiesIn(script).length > 0;
    });
    this.begun = true;
    if (suspect) this.scripts.startCounting();
  });

  report(): void {
    const ran = this.scripts.counting ? this.scripts.ran() : null;
    this.scripts.each((script) => {
      const [file, functions] = [this.bareFile(script), ran?.get(script.id)];
      if (ran !== null) {
        if (functions?.length) this.reportRan(script, file, functions);
      } else if (file !== null) this.send(file, null, this.whyBare(file));
      else for (const site of this.copiesIn(script)) this.sendSite(site, REASONS.copied);
    });
  }

  /** A worker thread may be ended at any moment, so each script is reported as it is compiled. */
  watchThread(): void {
    this.scripts.follow(
      shielded((script) => {
        const file = this.bareFile(script);
        if (file !== null) this.send(file, null, this.whyBare(file));
      }),
    );
  }

  private read(name: string): void {
    if (standIns.has(name)) return;
    const file = this.projectFile(name);
    if (file === null || !this.hasFunctions(file)) return;
    this.filesRead.add(file);
    if (this.begun) this.scripts.startCounting();
  }

  private sending(given: unknown[]): void {
    for (const text of stringsIn(given)) {
      for (const site of this.sitesCopied(text)) this.sendSite(site, REASONS.sent);
      for (const file of this.filesRead)
        if (text.includes(this.sources.text(file).trim())) this.send(file, null, REASONS.sent);
    }
  }

  /** The project's source file that a path or an address names. */
  private projectFile(name: string): string | null {
    const isAddress = name.startsWith('file:///');
    const file = path.resolve(isAddress ? fileURLToPath(name) : name.replace(/\?.*/, ''));
    if (!this.sources.isInProject(file)) return null;
    if (file in this.channel.request.overrides) return file;
    // The program gets its own error for a file that it cannot read.
    return orNothing(() => (statSync(file).isFile() ? realPath(file) : null)) ?? null;
  }

  /** The project file that a script is named for, if it has functions and none of the probe's code. */
  private bareFile(script: Script): string | null {
    const file = this.projectFile(script.url);
    if (file === null || this.scripts.sourceOf(script).includes('__ft.register(')) return null;
    return this.sources.isInProject(file) && this.hasFunctions(file) ? file : null;
  }

  private whyBare(file: string): string {
    return this.sources.isProject(file) ? REASONS.loaded : REASONS.large;
  }

  private copiesIn(script: Script): number[] {
    if (this.texts.size === 0 || !mayBeCopy(script)) return [];
    return this.sitesCopied(this.scripts.sourceOf(script));
  }

  private sitesCopied(source: string): number[] {
    return [...this.texts].filter(([text]) => source.includes(text)).map(([, site]) => site);
  }

  /** Undefined if the file cannot be parsed, and so may have any. */
  private functionsOf(file: string): OutlineFunction[] | undefined {
    return orNothing(() => {
      if (this.sources.text(file).length > LIMITS.sourceBytes) return undefined;
      const loaded = this.units.find((unit) => unit.file === file);
      return (loaded ?? this.sources.compiled(file, 'runner')).outline.functions;
    });
  }

  private hasFunctions(file: string): boolean {
    return this.functionsOf(file)?.length !== 0;
  }

  /** The innermost function of the file that holds this code. */
  private holderOf(file: string, code: string): OutlineFunction | undefined {
    const text = this.sources.text(file);
    const at = code.length < TELLING_LENGTH ? -1 : text.indexOf(code);
    if (at < 0) return undefined;
    const [from, to] = [lineAt(text, at), lineAt(text, at + code.length)];
    return this.functionsOf(file)?.findLast((fn) => fn.startLine <= from && to <= fn.endLine);
  }

  private reportRan(script: Script, named: string | null, functions: Ran[]): void {
    if (named === null && !mayBeCopy(script)) return;
    const source = this.scripts.sourceOf(script);
    for (const { name, start, end } of functions) {
      // A script's own top level has no steps.
      if (name === '' && start === 0 && end >= source.length) continue;
      const core = coreOf(source.slice(start, end));
      if (named !== null) {
        const namesakes = this.functionsOf(named)?.filter(
          (fn) => fn.name.split('.').at(-1) === name,
        );
        const fn = namesakes?.length === 1 ? namesakes[0] : this.holderOf(named, core);
        this.send(named, fn ?? null, this.whyBare(named));
        continue;
      }
      for (const site of this.sitesCopied(core)) this.sendSite(site, REASONS.copied);
      for (const file of this.filesRead) {
        const fn = this.holderOf(file, core);
        if (fn) this.send(file, fn, REASONS.copied);
      }
    }
  }

  private sendSite(site: number, reason: string): void {
    const unit = this.units.find(
      ({ first, sites }) => site >= first && site < first + sites.length,
    );
    const fn = unit?.outline.functions[unit.sites[site - unit.first]!.owner];
    if (unit) this.send(unit.file, fn ?? null, reason);
  }

  private send(absolute: string, fn: OutlineFunction | null, reason: string): void {
    const key = `${fn?.line} ${fn?.name} ${absolute}`;
    if (this.sent.has(key)) return;
    this.sent.add(key);
    this.channel.send({
      type: 'unseen',
      file: relativeTo(this.channel.request.root, absolute),
      function: fn?.name ?? null,
      lines: fn && [fn.startLine, fn.endLine],
      reason,
    });
  }
}
