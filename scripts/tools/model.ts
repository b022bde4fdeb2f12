/**
 * A real chat model for tests: SmolLM2-135M-Instruct (Apache-2.0), the smallest that follows a
 * chat template. It is fetched as safetensors from its publisher and rewritten as GGUF.
 */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { writeWhole } from '../../src/host/files';
import { TOOLS_DIR } from './cache';

const NAME = 'SmolLM2-135M-Instruct';
const HUB = process.env.HF_ENDPOINT ?? 'https://huggingface.co';
const SHA256 = {
  'tokenizer.json': '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
  'model.safetensors': '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
};
const [HEADS, KEY_HEADS, HEAD_SIZE] = [9, 3, 64];
const TEMPLATE =
  "{% for m in messages %}{{ '<|im_start|>' + m.role + '\\n' + m.content + '<|im_end|>\\n' }}{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}";

const TENSOR_NAMES: Record<string, string> = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  q_proj: 'attn_q',
  k_proj: 'attn_k',
  v_proj: 'attn_v',
  o_proj: 'attn_output',
  gate_proj: 'ffn_gate',
  up_proj: 'ffn_up',
  down_proj: 'ffn_down',
};

export async function smallModel(): Promise<string> {
  const file = path.join(TOOLS_DIR, `${NAME}.gguf`);
  if (existsSync(file)) return file;
  const [tokenizer, weights] = await Promise.all(
    Object.entries(SHA256).map(async ([name, sha256]) => {
      const url = `${HUB}/HuggingFaceTB/${NAME}/resolve/main/${name}`;
      const response = await fetch(url);
      const bytes = Buffer.from(await response.arrayBuffer());
      if (createHash('sha256').update(bytes).digest('hex') === sha256) return bytes;
      throw new Error(`${url} answered ${response.status}, and not with the expected file.`);
    }),
  );
  writeWhole(file, gguf(metadata(JSON.parse(String(tokenizer)) as Tokenizer), tensors(weights!)));
  return file;
}

const bytesOf = (array: ArrayBufferView): Buffer => Buffer.from(array.buffer);
const u32 = (value: number): Buffer => bytesOf(Uint32Array.of(value));
const u64 = (value: number): Buffer => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value: string): Buffer =>
  Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

/** GGUF's values: the type's number, then the bytes. */
const whole = (value: number): Buffer[] => [u32(4), u32(value)];
const real = (value: number): Buffer[] => [u32(6), bytesOf(Float32Array.of(value))];
const word = (value: string): Buffer[] => [u32(8), text(value)];
const list = (type: number, items: Buffer[]): Buffer[] => [
  u32(9),
  u32(type),
  u64(items.length),
  Buffer.concat(items),
];

interface Tokenizer {
  added_tokens: { id: number }[];
  model: { vocab: Record<string, number>; merges: string[] };
}

function metadata({ added_tokens, model }: Tokenizer): Record<string, Buffer[]> {
  const tokens = Object.keys(model.vocab).sort((a, b) => model.vocab[a]! - model.vocab[b]!);
  const control = new Set(added_tokens.map(({ id }) => id));
  const tokenTypes = tokens.map((_, id) => u32(control.has(id) ? 3 : 1));
  return {
    'general.architecture': word('llama'),
    'general.name': word(NAME),
    'llama.block_count': whole(30),
    'llama.context_length': whole(8192),
    'llama.embedding_length': whole(HEADS * HEAD_SIZE),
    'llama.feed_forward_length': whole(1536),
    'llama.attention.head_count': whole(HEADS),
    'llama.attention.head_count_kv': whole(KEY_HEADS),
    'llama.attention.layer_norm_rms_epsilon': real(1e-5),
    'llama.rope.freq_base': real(100_000),
    'tokenizer.ggml.model': word('gpt2'),
    'tokenizer.ggml.pre': word('smollm'),
    'tokenizer.ggml.tokens': list(8, tokens.map(text)),
    'tokenizer.ggml.token_type': list(5, tokenTypes),
    'tokenizer.ggml.merges': list(8, model.merges.map(text)),
    'tokenizer.ggml.bos_token_id': whole(1),
    'tokenizer.ggml.eos_token_id': whole(2),
    'tokenizer.chat_template': word(TEMPLATE),
  };
}

interface Tensor {
  name: string;
  shape: number[];
  /** GGML's number for 32-bit floats or for bfloat16. */
  type: 0 | 30;
  data: Buffer;
}

function tensors(file: Buffer): Tensor[] {
  const start = 8 + Number(file.readBigUInt64LE());
  type Index = Record<string, { shape: number[]; data_offsets: [number, number] }>;
  const index = Object.entries(JSON.parse(file.toString('utf8', 8, start)) as Index);
  return index
    .filter(([key]) => key.endsWith('.weight'))
    .map(([key, { shape, data_offsets }]) => {
      const [layer, part] = [/\d+/.exec(key), key.split('.').at(-2)!];
      const name = `${layer ? `blk.${layer[0]}.` : ''}${TENSOR_NAMES[part]}.weight`;
      const data = file.subarray(start + data_offsets[0], start + data_offsets[1]);
      if (shape.length > 1) {
        const rotary = part === 'q_proj' || part === 'k_proj';
        return { name, shape, type: 30, data: rotary ? interleaved(data, shape[0]!) : data };
      }
      const widened = Uint32Array.from(
        { length: shape[0]! },
        (_, at) => data.readUInt16LE(2 * at) << 16,
      );
      return { name, shape, type: 0, data: bytesOf(widened) };
    });
}

/** Safetensors keeps the halves of each head's rotary pairs apart, and GGUF side by side. */
function interleaved(data: Buffer, rows: number): Buffer {
  const width = data.length / rows;
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => {
      const within = row % HEAD_SIZE;
      const from = row - within + (within >> 1) + (within % 2) * (HEAD_SIZE / 2);
      return data.subarray(from * width, (from + 1) * width);
    }),
  );
}

function gguf(values: Record<string, Buffer[]>, all: Tensor[]): Buffer {
  const entries = Object.entries(values);
  let offset = 0;
  const header = Buffer.concat([
    ...[Buffer.from('GGUF'), u32(3), u64(all.length), u64(entries.length)],
    ...entries.flatMap(([key, value]) => [text(key), ...value]),
    ...all.flatMap(({ name, shape, type, data }) => {
      const place = [u32(type), u64(offset)];
      offset += data.length;
      return [text(name), u32(shape.length), ...shape.toReversed().map(u64), ...place];
    }),
  ]);
  // Data is aligned to 32 bytes, and each of this model's tensors is a multiple of that.
  const padding = Buffer.alloc((32 - (header.length % 32)) % 32);
  return Buffer.concat([header, padding, ...all.map(({ data }) => data)]);
}
