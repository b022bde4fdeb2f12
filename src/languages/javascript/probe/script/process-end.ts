import { allowInterruptions, NeverSettles, ProcessExit, type Ending } from '../attempt';
import { before } from '../builtins';

const fatal = (error: unknown): Ending => ({ kind: 'raised', error, fatal: true });

/**
 * Lets Node end the program in its own way, and calls `end` in place of ending the process: after
 * the last `exit` listener. `isWaiting` says whether something awaited has not come back.
 */
export function atProcessEnd(isWaiting: () => boolean, end: (ending: Ending) => never): void {
  allowInterruptions();
  let uncaught: Ending | undefined;
  let [asked, exiting] = [false, false];
  const endWith = (given: typeof process.exitCode): never => {
    const code = Number(given ?? 0);
    if (asked || code !== 0) uncaught ??= fatal(new ProcessExit(String(code)));
    return end(uncaught ?? { kind: 'returned', value: undefined });
  };
  const emitter: NodeJS.EventEmitter = process;

  before(process, ['exit'], () => (asked = true));
  Object.assign(process, { reallyExit: endWith });
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its object
  emitter.emit = new Proxy(emitter.emit, {
    apply(emit, self, given: unknown[]) {
      const [event, first] = given;
      if (event !== 'uncaughtException' && (event !== 'exit' || exiting || asked))
        return Reflect.apply(emit, self, given) as boolean;
      try {
        if (event === 'uncaughtException') {
          const handled = Reflect.apply(emit, self, given) as boolean;
          if (!handled) uncaught = fatal(first);
          return handled;
        }
        exiting = true;
        if (isWaiting()) uncaught ??= fatal(new NeverSettles());
        // From the outside again, since a library may have wrapped `emit` to act after the listeners.
        emitter.emit('exit', first);
      } catch (error) {
        uncaught ??= fatal(error);
      }
      return endWith(process.exitCode);
    },
  });
}
