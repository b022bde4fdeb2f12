/** The part of node-llama-cpp that Foretrace uses. The package is not there at build time. */

import { pathToFileURL } from 'node:url';

export const importRuntime = (file: string): Promise<LlamaModule> =>
  import(pathToFileURL(file).href) as Promise<LlamaModule>;

export interface LlamaModule {
  getLlama(options: {
    build: 'never';
    skipDownload: true;
    progressLogs: false;
    logLevel: 'error';
    logger: (level: string, message: string) => void;
  }): Promise<Llama>;
  createModelDownloader(options: {
    modelUri: string;
    dirPath: string;
    fileName: string;
    deleteTempFileOnCancel: false;
    tokens: { huggingFace: null };
    onProgress: (status: { downloadedSize: number }) => void;
  }): Promise<{ download(options: { signal?: AbortSignal }): Promise<string> }>;
  resolveChatWrapper(model: LlamaModel): ChatWrapper;
  LlamaChat: new (options: { contextSequence: Sequence; chatWrapper: ChatWrapper }) => LlamaChat;
}

interface Llama {
  gpu: string | false;
  cpuMathCores: number;
  maxThreads: number;
  loadModel(options: { modelPath: string }): Promise<LlamaModel>;
}

export interface LlamaModel {
  trainContextSize: number;
  tokenizer: unknown;
  createContext(options: { contextSize: number }): Promise<{
    getSequence(): Sequence;
    dispose(): Promise<void>;
  }>;
}

interface Sequence {
  tokenMeter: { usedOutputTokens: number };
}

export type ChatEntry = { type: 'user'; text: string } | { type: 'model'; response: string[] };

export interface ChatWrapper {
  generateContextState(options: { chatHistory: ChatEntry[] }): {
    contextText: { tokenize(tokenizer: unknown): number[] };
  };
}

interface LlamaChat {
  generateResponse(
    history: ChatEntry[],
    options: {
      maxTokens: number;
      temperature: number;
      repeatPenalty: false;
      onResponseChunk: (chunk: { type?: 'segment'; text: string }) => void;
    },
  ): Promise<{ metadata: { stopReason: string } }>;
}
