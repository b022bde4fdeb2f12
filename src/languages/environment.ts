/** The variables that a project's processes get, and which of their values nobody may be shown. */
import { statSync } from 'node:fs';
import path from 'node:path';
import { inheritedEnv, withPathFirst } from '../host/programs';
import type { Language } from './language';
import type { Variables } from './project';

export interface Environment {
  /** Laid over Foretrace's own. Undefined takes a variable away. */
  variables: Variables;
  /** The values from the file that are kept out of all results, by name. */
  secrets: Record<string, string>;
}

interface Wanted {
  language: Language;
  executable: string;
  root: string;
  envFile?: string;
  /** Text that a result holds anyway, so that a value in it is no secret. */
  shown: string;
}

/** They say where code is, which messages have to name. */
const PLACES = /^(PATH|PYTHONPATH|NODE_PATH|DJANGO_SETTINGS_MODULE)$/i;
const SECRET_NAME = /pass|pwd|secret|token|key|credential|auth|salt|pin/i;
/** A shorter value, such as `1` or `true`, turns up in results that have nothing to do with it. */
const SHORTEST = { secretName: 4, other: 8 };

function secretsAmong(variables: Record<string, string>, shown: string): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables).filter(
      ([name, value]) =>
        value.trim().length >= SHORTEST[SECRET_NAME.test(name) ? 'secretName' : 'other'] &&
        !PLACES.test(name) &&
        !shown.includes(value),
    ),
  );
}

/** The file that is read when the user names none, if there is one. `.env` may also be a folder. */
export function usualEnvFile({ envFile }: Language, root: string): string | undefined {
  const file = envFile && path.join(root, envFile);
  return file && statSync(file, { throwIfNoEntry: false })?.isFile() ? file : undefined;
}

export async function environmentOf(wanted: Wanted): Promise<Environment> {
  const { language, executable, root, envFile = usualEnvFile(language, root), shown } = wanted;
  const inherited = inheritedEnv();
  const read =
    envFile === undefined ? {} : (await import('../host/env-file')).readEnvFile(envFile, inherited);
  const { PATH, ...others } = read;
  const variables = { ...others, ...(PATH && withPathFirst([PATH], inherited)) };
  const activated = await language.activate?.({ executable, root, envFile }, variables);
  return { variables: { ...variables, ...activated }, secrets: secretsAmong(read, shown) };
}
