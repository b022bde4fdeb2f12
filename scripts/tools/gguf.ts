/** Rewrites a SmolLM2 model from safetensors as GGUF. */
import { closeSync, openSync, readFileSync, readSync, renameSync, writeFileSync } from 'node:fs';

export interface Architecture {
  name: string;
  layers: number;
  heads: number;
  keyHeads: number;
  feedForward: number;
  ropeBase: number;
  template: string;
  /** Layers as Q4_0 and the embedding as Q8_0. Otherwise both stay bfloat16. */
  quantized: boolean;
}

const HEAD_SIZE = 64;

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

function metadata(of: Architecture, { added_tokens, model }: Tokenizer): Record<string, Buffer[]> {
  const tokens = Object.keys(model.vocab).sort((a, b) => model.vocab[a]! - model.vocab[b]!);
  const control = new Set(added_tokens.map(({ id }) => id));
  const tokenTypes = tokens.map((_, id) => u32(control.has(id) ? 3 : 1));
  return {
    'general.architecture': word('llama'),
    'general.name': word(of.name),
    'llama.block_count': whole(of.layers),
    'llama.context_length': whole(8192),
    'llama.embedding_length': whole(of.heads * HEAD_SIZE),
    'llama.feed_forward_length': whole(of.feedForward),
    'llama.attention.head_count': whole(of.heads),
    'llama.attention.head_count_kv': whole(of.keyHeads),
    'llama.attention.layer_norm_rms_epsilon': real(1e-5),
    'llama.rope.freq_base': real(of.ropeBase),
    'tokenizer.ggml.model': word('gpt2'),
    'tokenizer.ggml.pre': word('smollm'),
    'tokenizer.ggml.tokens': list(8, tokens.map(text)),
    'tokenizer.ggml.token_type': list(5, tokenTypes),
    'tokenizer.ggml.merges': list(8, model.merges.map(text)),
    'tokenizer.ggml.bos_token_id': whole(1),
    'tokenizer.ggml.eos_token_id': whole(2),
    'tokenizer.chat_template': word(of.template),
  };
}

/** GGML's numbers for the forms of a tensor. */
const [F32, Q4_0, Q8_0, BF16] = [0, 2, 8, 30];

interface Tensor {
  name: string;
  shape: number[];
  type: number;
  data: Buffer;
}

function tensors(descriptor: number, quantized: boolean): Tensor[] {
  const read = (from: number, to: number): Buffer => {
    const bytes = Buffer.alloc(to - from);
    readSync(descriptor, bytes, 0, bytes.length, from);
    return bytes;
  };
  const start = 8 + Number(read(0, 8).readBigUInt64LE());
  type Index = Record<string, { shape: number[]; data_offsets: [number, number] }>;
  return Object.entries(JSON.parse(String(read(8, start))) as Index)
    .filter(([key]) => key.endsWith('.weight'))
    .map(([key, { shape, data_offsets }]) => {
      const [layer, part] = [/\d+/.exec(key), key.split('.').at(-2)!];
      const name = `${layer ? `blk.${layer[0]}.` : ''}${TENSOR_NAMES[part]}.weight`;
      const stored = read(start + data_offsets[0], start + data_offsets[1]);
      if (shape.length === 1) return { name, shape, type: F32, data: bytesOf(widened(stored)) };
      const data = part === 'q_proj' || part === 'k_proj' ? interleaved(stored, shape[0]!) : stored;
      if (!quantized) return { name, shape, type: BF16, data };
      const type = layer ? Q4_0 : Q8_0;
      return { name, shape, type, data: inBlocks(widened(data), type) };
    });
}

function widened(bfloat16: Buffer): Float32Array {
  const halves = new Uint16Array(bfloat16.buffer, bfloat16.byteOffset, bfloat16.length / 2);
  const words = new Uint32Array(halves.length);
  for (let at = 0; at < words.length; at++) words[at] = halves[at]! << 16;
  return new Float32Array(words.buffer);
}

/** Each 32 weights become a 16-bit scale, and 32 whole numbers of 4 or 8 bits. */
function inBlocks(weights: Float32Array, type: number): Buffer {
  const size = type === Q4_0 ? 18 : 34;
  const blocks = Buffer.alloc((weights.length / 32) * size);
  for (let from = 0, to = 0; from < weights.length; from += 32, to += size) {
    let extreme = 0;
    for (let at = from; at < from + 32; at++) {
      if (Math.abs(weights[at]!) > Math.abs(extreme)) extreme = weights[at]!;
    }
    const scale = extreme / (type === Q4_0 ? -8 : 127);
    const inverse = scale === 0 ? 0 : 1 / scale;
    blocks.writeUInt16LE(float16(scale), to);
    for (let at = 0; at < size - 2; at++) {
      const low = weights[from + at]! * inverse;
      if (type === Q8_0) blocks[to + 2 + at] = Math.round(low);
      else blocks[to + 2 + at] = nibble(low) | (nibble(weights[from + at + 16]! * inverse) << 4);
    }
  }
  return blocks;
}

const nibble = (scaled: number): number => Math.min(15, (scaled + 8.5) | 0);

function float16(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(Math.abs(value))));
  const fraction = Math.round(Math.abs(value) * (1 << 10) * 2 ** -exponent);
  return (value < 0 ? 0x8000 : 0) | (((exponent + 14) << 10) + fraction);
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

function pieces(values: Record<string, Buffer[]>, all: Tensor[]): Buffer[] {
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
  return [header, padding, ...all.map(({ data }) => data)];
}

export function writeGguf(
  file: string,
  of: Architecture,
  tokenizer: string,
  weights: string,
): void {
  const values = metadata(of, JSON.parse(readFileSync(tokenizer, 'utf8')) as Tokenizer);
  const draft = `${file}.${process.pid}.part`;
  const [from, to] = [openSync(weights, 'r'), openSync(draft, 'w')];
  for (const piece of pieces(values, tensors(from, of.quantized))) writeFileSync(to, piece);
  [from, to].forEach(closeSync);
  renameSync(draft, file);
}
