import dgram from 'node:dgram';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import type { Effect } from '../../../../core/actual';
import { orNothing } from '../../../../core/errors';
import { before } from '../builtins';
import { bundlePath } from '../bundles';
import { beforeChanges, beforePrograms, type Spawning } from './actions';
import { findCallers } from './callers';
import { watchNativeFiles } from './native';
import { Places, resolve } from './places';
import type { Teller } from './teller';

/** Set for a process that the program forks, to the request's file. */
export const FORKED = 'FORETRACE_FORKED';

const THIS_HOST = /^(localhost|127\..*|0\.0\.0\.0|::1?|::ffff:127\..*)$/;
const SHELL_FLAGS = /^(-c|\/[dsc])$/;

// Taken now, because a program may replace it.
const { existsSync } = fs;

/** Only the name: arguments may hold a secret. */
function programName(command: unknown[], isLine: boolean): string {
  const [first = '', ...rest] = command.filter((word) => typeof word === 'string');
  const inShell = /(sh|cmd\.exe)$/i.test(first) && SHELL_FLAGS.test(rest[0] ?? '');
  if (!inShell && !isLine) return path.basename(first);
  const line = inShell ? (rest.find((word) => !SHELL_FLAGS.test(word)) ?? first) : first;
  const words = line.match(/"[^"]+"|[^\s"]+/g) ?? [];
  return path.basename(words.find((word) => !word.includes('='))?.replaceAll('"', '') ?? 'a shell');
}

/** Tells of each write, program and connection before it happens. Gives a last look to take. */
export function watchEffects(teller: Teller): () => void {
  const { request } = teller;
  const places = new Places(request);
  const servers = new Set<net.Server | dgram.Socket>();
  const excused = new Set<string>();

  /** A runner works for itself, and so does a library as it loads, unless it touches the project. */
  function isProgramsDoing(housekeeping: boolean): boolean {
    const { byProgram, byTool, loading } = findCallers(request);
    return byProgram ? !(housekeeping && (byTool || loading)) : !byTool && !loading;
  }
  const tell = (kind: Effect['kind'], what: string): void =>
    teller.tell({ type: 'effect', kind, what });

  function changes(name: string, paths: string[]): void {
    const removes = /^(unlink|rm|rmdir)$/.test(name);
    for (const given of name.endsWith('link') ? paths.slice(-1) : paths) {
      if (teller.full || /^\/(dev|proc)\//.test(given) || given.startsWith(request.dir)) continue;
      const file = resolve(given, !removes && !/rename|link/.test(name));
      const what = places.nameOf(file);
      if (what === null || (existsSync(file) ? name === 'mkdir' : removes)) continue;
      if (isProgramsDoing(!places.inRoot(file))) tell('write', what);
      else excused.add(file);
    }
  }

  function starts(name: string, command: unknown[], spawning?: Spawning): void {
    if (!isProgramsDoing(true)) return;
    if (spawning?.file === process.execPath && [spawning.stdio].flat().includes('ipc')) {
      // A worker of the program's own is no effect as such, but what it does may be.
      spawning.args.splice(1, 0, '--require', bundlePath('forked'));
      spawning.envPairs.push(`${FORKED}=${path.join(request.dir, 'request.json')}`);
    } else tell('program', programName(command, name === 'execSync' || command.length === 1));
  }

  /** A closed socket has none. */
  const ownAddresses = () => [...servers].map((server) => orNothing(() => server.address()));

  function connects(place: unknown, host: unknown): void {
    const name = typeof host === 'string' && host !== '' ? host : 'localhost';
    const isPort = /^\d+$/.test(String(place));
    const isOwn = ownAddresses().some((own) =>
      typeof own === 'string'
        ? own === place
        : own?.port === Number(place) && (THIS_HOST.test(name) || own.address === name),
    );
    if (isOwn || !isProgramsDoing(false)) return;
    const address = `${name.includes(':') ? `[${name}]` : name}:${String(place)}`;
    tell('connection', isPort ? address : String(place).replace('\0', '@'));
  }

  const connectsStream = teller.quiet((given: unknown[]) => {
    const [first, host] = given.flat();
    const options = (typeof first === 'object' ? first : { port: first, host }) as {
      [name in 'path' | 'port' | 'host']?: unknown;
    };
    connects(options.path || options.port, options.host);
  });
  const sends = teller.quiet((given: unknown[]) => {
    const at = given.findLastIndex((value) => typeof value === 'number');
    // A connected socket is given no port, but may be given an offset and a length.
    if (at === 1 || at === 3) connects(given[at], given[at + 1]);
  });
  const serves = (_given: unknown[], self: unknown): unknown => servers.add(self as net.Server);

  beforeChanges(teller.quiet(changes));
  beforePrograms(teller.quiet(starts));
  before(net.Socket.prototype, ['connect'], connectsStream);
  before(dgram.Socket.prototype, ['connect'], connectsStream);
  before(dgram.Socket.prototype, ['send'], sends);
  before(net.Server.prototype, ['listen'], serves);
  before(dgram.Socket.prototype, ['bind'], serves);
  return watchNativeFiles(teller, (file) => {
    const what = excused.has(file) ? null : places.nameOf(file);
    if (what !== null) tell('write', what);
  });
}
