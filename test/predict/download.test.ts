import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { modelRuntime } from '../../scripts/tools/model-runtime';
import { download } from '../../src/predict/local/download';
import { importRuntime } from '../../src/predict/local/node-llama-cpp';
import { chatServer, respond, type Script } from '../support/chat-server';
import { workspace } from '../support/workspace';

const MODEL = randomBytes(11_000_000);
const facts = { bytes: MODEL.length, sha256: createHash('sha256').update(MODEL).digest('hex') };

const runtime = async () => importRuntime((await modelRuntime()).file);

/** Serves the asked range of the model. After `most` bytes it hangs up, or with `stall` waits. */
const serve =
  ({ most = Infinity, stall = false, content = MODEL } = {}): Exclude<Script, string> =>
  ({ headers }, response) => {
    const [from = 0, to = content.length - 1] = headers.range?.match(/\d+/g)?.map(Number) ?? [];
    const asked = content.subarray(from, to + 1);
    response.writeHead(headers.range ? 206 : 200, {
      'accept-ranges': 'bytes',
      'content-length': asked.length,
      ...(headers.range && { 'content-range': `bytes ${from}-${to}/${content.length}` }),
    });
    if (most >= asked.length) return void response.end(asked);
    response.write(asked.subarray(0, most), () => stall || response.socket?.end());
  };

async function setUp(files: Record<string, Uint8Array>, ...scripts: Script[]) {
  const server = await chatServer(...scripts);
  const folder = workspace(files);
  const file = path.join(folder, 'm.gguf');
  const remote = { ...facts, url: `${server.origin}/m.gguf` };
  const isWhole = () => readdirSync(folder).join() === 'm.gguf' && readFileSync(file).equals(MODEL);
  return { server, remote, file, isWhole, left: () => readdirSync(folder) };
}

describe("a model's download", { timeout: 300_000 }, () => {
  it('follows a redirect, reports its progress, and leaves only the model', async () => {
    const files = { 'm.gguf.part': MODEL.subarray(0, 999) };
    const { remote, file, isWhole } = await setUp(files, (request, response) =>
      request.path === '/cdn'
        ? serve()(request, response)
        : respond(302, '', { location: '/cdn' })(request, response),
    );
    const progress: number[] = [];
    await download(remote, file, { runtime, onProgress: (done) => progress.push(done) });
    expect([isWhole(), progress.at(-1)]).toEqual([true, MODEL.length]);
  });

  it('that is cancelled leaves no model, and resumes where it was', async () => {
    // The downloader asks for pieces of about 5 MB. All but the first one stall.
    let script: ReturnType<typeof serve> = (request, response) => {
      const most = request.headers.range?.startsWith('bytes=0-') ? Infinity : 999;
      return serve({ most, stall: true })(request, response);
    };
    const { server, remote, file, isWhole, left } = await setUp({}, (...given) => script(...given));
    const cancel = new AbortController();
    const first = download(remote, file, { runtime, signal: cancel.signal });
    // It notes a finished piece after the end of its file.
    await expect
      .poll(() => statSync(`${file}.part.ipull`).size, { timeout: 200_000 })
      .toBeGreaterThan(MODEL.length);
    cancel.abort();
    await expect(first).rejects.toThrow(/abort/);
    expect(left()).not.toContain('m.gguf');

    script = serve();
    const before = server.requests.length;
    await download(remote, file, { runtime });
    const asked = server.requests.slice(before).map(({ headers }) => {
      const [from = 0, to = 0] = headers.range?.match(/\d+/g)?.map(Number) ?? [];
      return to - from;
    });
    expect(isWhole()).toBe(true);
    expect(asked.reduce((sum, bytes) => sum + bytes)).toBeLessThan(0.9 * MODEL.length);
  });

  it('goes on by itself when the connection drops', async () => {
    const { remote, file, isWhole } = await setUp(
      {},
      serve(),
      serve(),
      serve({ most: 999 }),
      serve(),
    );
    await download(remote, file, { runtime });
    expect(isWhole()).toBe(true);
  });

  it.each<[string, Script, RegExp]>([
    ['other bytes', serve({ content: randomBytes(400_000) }), /checksum, so it was deleted/],
    ['a refusal', respond(403, 'no'), /answered 403\..*local:PATH/],
    ['a sign-in page', respond(200, '<html>'), /a web page/],
  ])('that brings %s is an error, and leaves nothing', async (_, script, message) => {
    const { remote, file, left } = await setUp({}, script);
    await expect(download(remote, file, { runtime })).rejects.toThrow(message);
    expect(left()).toEqual([]);
  });

  it('fails at once when nothing listens', async () => {
    const { server, remote, file } = await setUp({}, serve());
    await server.close();
    await expect(download(remote, file, { runtime })).rejects.toThrow('ECONNREFUSED');
  });

  it('is refused at once when the disk is too small', async () => {
    const { server, remote, file } = await setUp({}, serve());
    const huge = { ...remote, bytes: 1e18 };
    await expect(download(huge, file, { runtime })).rejects.toThrow('Make room');
    expect(server.requests).toEqual([]);
  });
});
