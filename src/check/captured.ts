import type { Observation } from '../observe/observation';
import { maskArguments } from '../predict/secrets';

/** A test's fixtures, or a script, may hand a function a secret that the user has never seen. */
export async function maskCaptured(observation: Observation): Promise<void> {
  const { target, actual } = observation.run;
  const given = actual.arguments;
  if (target.call !== null || given === null) return;
  const masked = await maskArguments(given);
  const names = masked.filter((one) => !given.includes(one)).map(({ name }) => name);
  if (names.length === 0) return;
  observation.measured({ arguments: masked });
  observation.note({
    code: 'secrets-masked',
    text: `What looks like a secret in ${names.join(', ')} has a placeholder, here and in prompts.`,
  });
}
