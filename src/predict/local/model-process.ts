/** The program that holds one local model. It takes one job at a time, and is stopped by a kill. */
import { availableParallelism } from 'node:os';
import { messageOf } from '../../core/errors';
import { abbreviate, formatCount } from '../../core/format';
import { ChatError, type ReplyEnd } from '../chat';
import type { Job, News } from './llama-chat';
import { importRuntime } from './node-llama-cpp';
import type { ChatWrapper, LlamaModel, LlamaModule, ChatEntry } from './node-llama-cpp';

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

let loaded: Loaded | undefined;

const tell = (news: News): void => void process.send!(news);

async function answer(job: Job): Promise<void> {
  try {
    if (loaded === undefined) tell({ type: 'status', text: 'loading the model' });
    loaded ??= await load(job);
    tell({ type: 'status', text: 'reading the prompt' });
    tell({ type: 'end', end: await generate(loaded, job) });
  } catch (error) {
    const { kind, problem, nextStep } =
      error instanceof ChatError
        ? error
        : new ChatError('server', `The model failed: ${messageOf(error)}.`, 'Try a smaller model.');
    tell({ type: 'failure', kind, problem, nextStep });
  }
}

async function load({ runtime, file }: Job): Promise<Loaded> {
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

async function generate({ module, model, wrapper }: Loaded, job: Job): Promise<ReplyEnd> {
  const chatHistory = job.messages.map(({ role, content }): ChatEntry =>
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
  const maxTokens = Math.min(job.maxTokens ?? MAX_TOKENS, room);
  const context = await model.createContext({
    contextSize: promptTokens + maxTokens + SPARE_TOKENS,
  });
  try {
    const contextSequence = context.getSequence();
    const chat = new module.LlamaChat({ contextSequence, chatWrapper: wrapper });
    const { metadata } = await chat.generateResponse(chatHistory, {
      maxTokens,
      temperature: job.temperature ?? 0,
      // A right trace repeats itself, and the default would punish the model for that.
      repeatPenalty: false,
      onResponseChunk: ({ type, text }) =>
        tell({ type: 'piece', part: type ? 'reasoning' : 'text', text }),
    });
    return {
      finish: metadata.stopReason === 'maxTokens' ? 'length' : 'stop',
      usage: { promptTokens, replyTokens: contextSequence.tokenMeter.usedOutputTokens },
    };
  } finally {
    await context.dispose();
  }
}

process.on('message', (job) => void answer(job as Job));
// A plain exit would wait for the runtime's threads.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// Ctrl+C reaches the whole terminal, and is Foretrace's to deal with.
process.on('SIGINT', () => {});
