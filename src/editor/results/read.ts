import path from 'node:path';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../../core/errors';
import { decodeText, writeWhole } from '../../host/files';
import { withScratchFolder } from '../../host/scratch';
import {
  isFolderKind,
  readResult,
  type FolderKind,
  type Reading,
  type ResultKind,
} from '../../results/kind';
import { parseStored } from '../../results/stored';
import { onDisk } from '../read-only';

/**
 * `uri` is the result's JSON file. Only a `file:` address is read by its path: that of a git
 * revision names the working copy.
 */
export async function readAt<Result>(
  kind: ResultKind<Result>,
  uri: vscode.Uri,
  reading?: Reading,
): Promise<Result> {
  if (isFolderKind(kind)) return withFolder(kind, uri, (dir) => readResult(kind, dir, reading));
  if (onDisk(uri).scheme === 'file') return readResult(kind, onDisk(uri).fsPath);
  return parseStored(decodeText(await bytesAt(uri)), path.posix.basename(uri.path), kind);
}

/** Gives `work` the folder that `uri` stands for, or a copy of one that is not on disk. */
export async function withFolder<Value>(
  { files: [first, ...others] }: FolderKind<unknown, unknown>,
  uri: vscode.Uri,
  work: (dir: string) => Value | Promise<Value>,
): Promise<Value> {
  if (onDisk(uri).scheme === 'file') return work(path.dirname(onDisk(uri).fsPath));
  return withScratchFolder(async (dir) => {
    writeWhole(path.join(dir, first), await bytesAt(uri));
    for (const name of others) {
      // Git's addresses repeat the path in their query.
      const query = uri.query.replaceAll(first, name);
      const bytes = await bytesAt(vscode.Uri.joinPath(uri, '..', name).with({ query }), true);
      writeWhole(path.join(dir, name), bytes);
    }
    return work(dir);
  });
}

async function bytesAt(uri: vscode.Uri, mayBeMissing = false): Promise<Uint8Array> {
  try {
    return await vscode.workspace.fs.readFile(uri);
  } catch (error) {
    if (mayBeMissing && error instanceof vscode.FileSystemError && error.code === 'FileNotFound')
      return new Uint8Array();
    throw new InputError(
      'cannot-read',
      `Cannot read ${path.posix.basename(uri.path)}: ${messageOf(error)}.`,
      'Check that it exists in that revision or place.',
    );
  }
}
