import { loadingIn, type Invocation } from '../core/invocation';
import type { ReviewSpec } from './spec';

/** One way into the code, as a review takes it. With none, the review finds its own. */
export function entriesOf(
  invocation: Invocation & Pick<ReviewSpec, 'function'>,
): Partial<ReviewSpec> {
  const { call, setup, test, stdin, script, args, cwd, cell, function: name } = invocation;
  return {
    ...loadingIn(invocation),
    ...{ calls: call ? [{ call, setup }] : [], tests: test ? [test] : [] },
    ...{ script, args, cwd, cell, stdin, function: name },
  };
}
