import { createHash } from 'node:crypto';
import { createReadStream, renameSync, statSync } from 'node:fs';
import { mkdir, rm, statfs } from 'node:fs/promises';
import path from 'node:path';
import { InputError, messageOf } from '../../core/errors';
import { formatBytes } from '../../core/format';
import { whenNotBusy } from '../../host/files';
import type { LlamaModule } from './node-llama-cpp';

export interface RemoteFile {
  url: string;
  bytes: number;
  sha256: string;
}

export interface DownloadOptions {
  /** Is called only once the download is known to be possible, because it may install. */
  runtime: () => Promise<LlamaModule>;
  signal?: AbortSignal;
  onProgress?: (doneBytes: number) => void;
}

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

export const isDownloaded = (remote: Pick<RemoteFile, 'bytes'>, file: string): boolean =>
  sizeOf(file) === remote.bytes;

/** `file` appears only once all of it has come and its checksum is right. A later call resumes. */
export async function download(
  remote: RemoteFile,
  file: string,
  { runtime, signal, onProgress }: DownloadOptions,
): Promise<void> {
  const [dirPath, part] = [path.dirname(file), `${file}.part`];
  try {
    await mkdir(dirPath, { recursive: true });
    await requireRoom(dirPath, remote.bytes - sizeOf(`${part}.ipull`));
    await requireServed(remote.url, signal);
    const downloader = await (
      await runtime()
    ).createModelDownloader({
      modelUri: remote.url,
      dirPath,
      fileName: path.basename(part),
      deleteTempFileOnCancel: false,
      tokens: { huggingFace: null },
      onProgress: ({ downloadedSize }) => onProgress?.(downloadedSize),
    });
    await downloader.download({ signal });
    if ((await sha256Of(part, signal)) === remote.sha256) {
      return whenNotBusy(() => renameSync(part, file));
    }
  } catch (error) {
    signal?.throwIfAborted();
    // Another Foretrace may have finished the same download meanwhile.
    if (isDownloaded(remote, file)) return;
    if (error instanceof InputError) throw error;
    throw new InputError(
      'not-downloaded',
      `Cannot download ${remote.url}: ${messageOf((error as Error).cause ?? error)}.`,
      'Try again to resume, or get a GGUF file another way and choose that (--model local:PATH).',
    );
  }
  await rm(part, { force: true });
  throw new InputError(
    'not-downloaded',
    `What came from ${remote.url} does not have the expected checksum, so it was deleted.`,
    'Try again, and check that no proxy or mirror changes the file.',
  );
}

async function requireRoom(folder: string, bytes: number): Promise<void> {
  const disk = await statfs(folder).catch(() => null);
  if (disk === null || disk.bavail * disk.bsize >= bytes) return;
  throw new InputError(
    'not-downloaded',
    `The download needs ${formatBytes(bytes)}, and ${folder} has ${formatBytes(disk.bavail * disk.bsize)} free.`,
    'Make room, or set FORETRACE_CACHE_DIR to a folder on another disk.',
  );
}

/** With no network, the downloader would try for over ten minutes, and say nothing. */
async function requireServed(url: string, signal?: AbortSignal): Promise<void> {
  const response = await fetch(url, { headers: { range: 'bytes=0-0' }, signal });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  if (response.headers.get('content-type')?.includes('html')) {
    throw new Error('the server sent a web page');
  }
}

async function sha256Of(file: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  const chunks = createReadStream(file, { signal, highWaterMark: 1 << 20 });
  for await (const chunk of chunks) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
