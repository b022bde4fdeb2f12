/** Real chat models (Apache-2.0), fetched as safetensors from their publisher and made GGUF. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { TOOLS_DIR } from './cache';
import { writeGguf, type Architecture } from './gguf';

const HUB = process.env.HF_ENDPOINT ?? 'https://huggingface.co';
const TOKENIZER_SHA256 = '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c';
const TURNS =
  "{% for m in messages %}{{ '<|im_start|>' + m.role + '\\n' + m.content + '<|im_end|>\\n' }}{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}";

type Model = Architecture & { sha256: string };

const SMALLEST: Model = {
  name: 'SmolLM2-135M-Instruct',
  sha256: '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
  ...{ layers: 30, heads: 9, keyHeads: 3, feedForward: 1536, ropeBase: 100_000 },
  ...{ template: TURNS, quantized: false },
};

export const LARGEST: Model = {
  name: 'SmolLM2-1.7B-Instruct',
  sha256: 'f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8',
  ...{ layers: 24, heads: 32, keyHeads: 32, feedForward: 8192, ropeBase: 130_000 },
  ...{ template: TURNS, quantized: true },
};

/** For tests: the smallest that follows a chat template. */
export const smallModel = (): Promise<string> => modelFile(SMALLEST);

/** For the gallery's recordings. It is a download of 3.4 GB. */
export const galleryModel = (): Promise<string> => modelFile(LARGEST);

async function modelFile(model: Model): Promise<string> {
  const file = path.join(TOOLS_DIR, `${model.name}${model.quantized ? '-Q4_0' : ''}.gguf`);
  if (existsSync(file)) return file;
  mkdirSync(TOOLS_DIR, { recursive: true });
  const folder = mkdtempSync(`${file}.parts-`);
  const fetched = async (name: string, sha256: string): Promise<string> => {
    const url = `${HUB}/HuggingFaceTB/${model.name}/resolve/main/${name}`;
    const response = await fetch(url);
    const hash = createHash('sha256');
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        hash.update(chunk);
        yield chunk;
      }
    }
    await writeFile(path.join(folder, name), chunks());
    if (hash.digest('hex') === sha256) return path.join(folder, name);
    throw new Error(`${url} answered ${response.status}, and not with the expected file.`);
  };
  try {
    const tokenizer = await fetched('tokenizer.json', TOKENIZER_SHA256);
    writeGguf(file, model, tokenizer, await fetched('model.safetensors', model.sha256));
  } finally {
    rmSync(folder, { recursive: true });
  }
  return file;
}
