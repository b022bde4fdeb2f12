/** The project's tests are slow to run, so a change set runs each once, and only for so long. */
import { InputError } from '../../core/errors';
import { once, type Shared } from '../versions/shared';

type Sharing = { shared?: Shared };

export const hasTestTime = ({ shared }: Sharing): boolean => shared?.time.testing.seconds !== 0;

export const inTestTime = <Result>(
  { shared }: Sharing,
  work: () => Promise<Result>,
): Promise<Result> => shared?.time.testing.spend(work) ?? work();

/** Throws `InputError` if the test has not been compared, and no time is left for that. */
export const comparedOnce = <Result>(
  versions: Sharing,
  id: string,
  compare: () => Promise<Result>,
): Promise<Result> =>
  once(versions, 'new', ['test', id], () => {
    if (hasTestTime(versions)) return inTestTime(versions, compare);
    throw new InputError(
      'call-failed',
      'The time for tests was used up. Review this function alone, or raise the timeout.',
    );
  });
