import {
  type Billed,
  type CallControl,
  type ContentOf,
  type Embedder,
  type Embedding,
  estimateTokens,
  NotMeasured,
  plainUsage,
  protocols,
  type ReplyCache,
} from "@scorecast/core";
import { connectModel, type Exchange, type ModelDeps } from "./connect-model.ts";
import { modelIdentity } from "./endpoint.ts";

/** Within the limits of the usual servers. Text Embeddings Inference takes the fewest texts. */
const mostPerCall = { texts: 32, characters: 100_000 };

interface Wanted {
  text: string;
  control: CallControl;
  resolve(vector: Float32Array): void;
  reject(error: unknown): void;
}

/** Texts that are asked for at about the same time, and are not in the cache, share a call. */
export async function createEmbedder(
  model: ContentOf<"model">,
  deps: ModelDeps,
  cache: ReplyCache | undefined,
): Promise<Embedder> {
  const { embeddings } = protocols[model.provider];
  if (!embeddings) {
    const reason = `The provider ${model.provider} has no embeddings. Name a model of an OpenAI-compatible server.`;
    throw new NotMeasured("MODEL_NOT_CONFIGURED", reason);
  }
  const { call } = await connectModel(model, embeddings.path, deps);
  const identity = await modelIdentity(model, deps.secrets);
  const underWay = new Map<string, Promise<Embedding>>();
  let gathering: Wanted[] = [];

  const exchange = (texts: string[]): Exchange<Billed & { vectors: number[][] }> => ({
    body: embeddings.body(model, texts),
    read: (body) => embeddings.read(body, texts.length),
    estimate: () => plainUsage(estimateTokens(texts.join("")), 0),
  });

  async function send(batch: Wanted[]): Promise<void> {
    const [first] = batch;
    if (!first) return;
    try {
      const texts = batch.map(({ text }) => text);
      const { vectors } = await call(exchange(texts), () => exchange(["OK"]), first.control);
      for (const [at, vector] of vectors.entries()) batch[at]?.resolve(Float32Array.from(vector));
    } catch (error) {
      // One text may be too long for the model. Halving finds it, and the others are still embedded.
      if (error instanceof NotMeasured && batch.length > 1)
        await Promise.all([send(batch.splice(0, batch.length / 2)), send(batch)]);
      else for (const { reject } of batch) reject(error);
    }
  }

  function gather(wanted: Wanted): void {
    const characters = gathering.reduce((sum, { text }) => sum + text.length, wanted.text.length);
    if (gathering.length === mostPerCall.texts || characters > mostPerCall.characters) flush();
    if (gathering.push(wanted) === 1) setImmediate(flush);
  }

  function flush(): void {
    void send(gathering);
    gathering = [];
  }

  async function embed(text: string, control: CallControl): Promise<Embedding> {
    const key = ["embedding", identity, text].join("\n");
    const kept = await cache?.get(key);
    if (kept)
      return {
        vector: new Float32Array(Uint8Array.from(Buffer.from(kept, "base64")).buffer),
        cached: true,
      };
    const vector = await new Promise<Float32Array>((resolve, reject) =>
      gather({ text, control, resolve, reject }),
    );
    cache?.put(key, Buffer.from(vector.buffer).toString("base64"));
    return { vector, cached: false };
  }

  return (text, control) => {
    const embedding =
      underWay.get(text) ?? embed(text, control).finally(() => underWay.delete(text));
    underWay.set(text, embedding);
    return embedding;
  };
}
