import { append } from '../core/lists';
import { digestOf } from '../host/digest';
import type { Basis } from '../results/kind';
import { SIDES, type ChangedFile } from './format';

/** A verdict holds while each file is one of its two versions, as it is before and after Apply. */
export function basisOfVersions(result: {
  root: string;
  createdAt: string;
  files: Pick<ChangedFile, 'file' | 'text'>[];
}): Basis | undefined {
  const { root, createdAt: since, files } = result;
  const digests = new Map<string, string[]>();
  for (const { file, text } of files)
    for (const side of SIDES) append(digests, file[side], digestOf(text[side]));
  return files[0] && { root, file: files[0].file.new, digests, since };
}
