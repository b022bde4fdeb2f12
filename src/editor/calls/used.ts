/** The calls that were picked before. One that did not start is kept apart, to be mended. */
import type * as vscode from 'vscode';
import { InputError, type ErrorCode } from '../../core/errors';
import { invocationIn, isSameInvocation, type Invocation } from '../../core/invocation';

const MOST_EARLIER = 8;
const BEFORE_THE_START: ErrorCode[] = ['bad-call', 'does-not-load', 'needs-script', 'not-found'];

let latest: { used: UsedCalls; call: Invocation } | undefined;

/** Those of one function. */
export class UsedCalls {
  constructor(
    private readonly state: vscode.Memento,
    private readonly key: string,
  ) {}

  /** The latest is first. */
  get earlier(): Invocation[] {
    return this.state.get<Invocation[]>(this.key, []);
  }

  /** The last that did not start, if it has not since. */
  get failed(): Invocation[] {
    return this.state.get<Invocation[]>(`failed ${this.key}`, []);
  }

  async add(picked: Invocation): Promise<void> {
    latest = { used: this, call: invocationIn(picked) };
    await this.file(latest.call, true);
  }

  async file(call: Invocation, started: boolean): Promise<void> {
    const isOther = (other: Invocation): boolean => !isSameInvocation(call, other);
    const [earlier, failed] = [this.earlier.filter(isOther), this.failed.filter(isOther)];
    await Promise.all([
      this.state.update(this.key, started ? [call, ...earlier].slice(0, MOST_EARLIER) : earlier),
      this.state.update(`failed ${this.key}`, started ? failed : [call]),
    ]);
  }
}

/** The settings add to how a picked call is loaded, so only the way in is compared. */
const wayIn = ({ call, setup, test, script, args }: Invocation): Invocation => ({
  ...{ call, setup, test, script, args },
});

/** Gives what `work` does. If that runs the call that was picked last, it notes whether it started. */
export async function notingStart<Result>(
  call: Invocation,
  work: Promise<Result>,
  /** For work that gives a result even then. */
  whyNotStarted?: (result: Result) => unknown,
): Promise<Result> {
  const picked = latest && isSameInvocation(wayIn(call), wayIn(latest.call)) ? latest : undefined;
  try {
    const result = await work;
    if (whyNotStarted?.(result)) await picked?.used.file(picked.call, false);
    else if (picked?.used.failed.some((other) => isSameInvocation(picked.call, other)))
      await picked.used.file(picked.call, true);
    return result;
  } catch (error) {
    if (error instanceof InputError && BEFORE_THE_START.includes(error.code))
      await picked?.used.file(picked.call, false);
    throw error;
  }
}
