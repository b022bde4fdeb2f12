import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { messageOf } from '../../core/errors';
import { abbreviate, formatCount } from '../../core/format';
import { DEFAULTS } from '../../core/limits';
import { ChatError, collectReply, type Chat, type ChatMessage } from '../chat';
import type { ReplyEnd, ReplySink } from '../chat';
import { importRuntime } from './node-llama-cpp';
import type { ChatWrapper, LlamaModel, LlamaModule, ChatEntry } from './node-llama-cpp';

export interface LlamaChatOptions {
  /** The runtime's main file. */
  runtime: string;
  /** A GGUF file. */
  file: string;
  label: string;
  timeoutSeconds?: number;
  temperature?: number | null;
  maxTokens?: number;
}

/** Small models often repeat themselves for ever. */
const MAX_TOKENS = 4096;
const FEWEST_TOKENS = 64;
/** The runtime starts to forget the prompt a little before the context is full. */
const SPARE_TOKENS = 8;

interface Loaded {
  module: LlamaModule;
  model: LlamaModel;
  wrapper: ChatWrapper;
}

/** One answer already takes most of the cores, so all local models take turns. */
let busy: Promise<unknown> = Promise.resolve();

/** A model that runs in this process. It is loaded when first asked, so a cached reply is free. */
export function llamaChat(options: LlamaChatOptions): Chat {
  const { file, temperature, maxTokens, timeoutSeconds = DEFAULTS.modelTimeoutSeconds } = options;
  const { size, mtimeMs } = statSync(file);
  let loading: Promise<Loaded> | undefined;
  return {
    model: options.label,
    identity: JSON.stringify(['local', file, size, mtimeMs, temperature ?? 0, maxTokens]),
    sampling: { temperature: temperature ?? 0, maxTokens },
    sharesMachine: true,
    complete(messages, context) {
      let working: Promise<unknown> | undefined;
      const produce = async (sink: ReplySink): Promise<ReplyEnd> => {
        if (loading === undefined) context.onProgress?.('loading the model');
        const loaded = await (loading ??= load(options));
        sink.signal.throwIfAborted();
        context.onProgress?.('reading the prompt');
        return generate(loaded, messages, options, sink);
      };
      const reply = busy.then(() =>
        collectReply(timeoutSeconds, context, (sink) => (working = produce(sink))),
      );
      // A reply that timed out settles before the runtime has let go of the cores.
      busy = Promise.allSettled([reply]).then(() => working?.catch(() => undefined));
      return reply;
    },
  };
}

async function load({ runtime, file }: LlamaChatOptions): Promise<Loaded> {
  let logged = '';
  try {
    const module = await importRuntime(runtime);
    const llama = await module.getLlama({
      build: 'never',
      skipDownload: true,
      progressLogs: false,
      logLevel: 'error',
      logger: (_, message) => (logged ||= message),
    });
    // Its threads spin while they wait for each other, so one that loses its core stalls them all.
    const spare = Math.max(1, availableParallelism() - 1);
    if (llama.gpu === false) llama.maxThreads = Math.min(llama.cpuMathCores, spare);
    const model = await llama.loadModel({ modelPath: file });
    return { module, model, wrapper: module.resolveChatWrapper(model) };
  } catch (error) {
    throw new ChatError(
      'server',
      `Cannot load ${file}: ${abbreviate(logged || messageOf(error), 300)}.`,
      'Check that the file is whole, that it is a chat model, and that it fits in memory.',
    );
  }
}

async function generate(
  { module, model, wrapper }: Loaded,
  messages: readonly ChatMessage[],
  options: LlamaChatOptions,
  sink: ReplySink,
): Promise<ReplyEnd> {
  const chatHistory = messages.map(({ role, content }): ChatEntry =>
    role === 'user' ? { type: 'user', text: content } : { type: 'model', response: [content] },
  );
  chatHistory.push({ type: 'model', response: [] });
  const { contextText } = wrapper.generateContextState({ chatHistory });
  const promptTokens = contextText.tokenize(model.tokenizer).length;
  const room = model.trainContextSize - promptTokens - SPARE_TOKENS;
  if (room < FEWEST_TOKENS) {
    throw new ChatError(
      'prompt-too-long',
      `The prompt has ${formatCount(promptTokens)} tokens, and this model's context holds ${formatCount(model.trainContextSize)}.`,
      'Use a model with a larger context.',
    );
  }
  const maxTokens = Math.min(options.maxTokens ?? MAX_TOKENS, room);
  const context = await model.createContext({
    contextSize: promptTokens + maxTokens + SPARE_TOKENS,
  });
  try {
    const contextSequence = context.getSequence();
    const chat = new module.LlamaChat({ contextSequence, chatWrapper: wrapper });
    const { metadata } = await chat.generateResponse(chatHistory, {
      signal: sink.signal,
      maxTokens,
      temperature: options.temperature ?? 0,
      // A right trace repeats itself, and the default would punish the model for that.
      repeatPenalty: false,
      onResponseChunk: ({ type, text }) => sink.write(type ? 'reasoning' : 'text', text),
    });
    return {
      finish: metadata.stopReason === 'maxTokens' ? 'length' : 'stop',
      usage: { promptTokens, replyTokens: contextSequence.tokenMeter.usedOutputTokens },
    };
  } finally {
    await context.dispose();
  }
}
