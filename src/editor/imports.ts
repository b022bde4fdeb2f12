/** The imports that the user agreed to supply to a pasted file, until the window closes. */
import type { Offer } from '../core/errors';
import { realPath } from '../host/files';

export const SUPPLY = 'Foretrace can supply what is missing. Your file is not changed.';

const accepted = new Map<string, string>();

export const acceptImports = ({ file, prepare }: Offer): void => void accepted.set(file, prepare);

export const acceptedImports = (file: string): string | undefined => accepted.get(realPath(file));
