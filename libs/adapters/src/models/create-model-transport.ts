import {
  type Completion,
  type ContentOf,
  estimateTokens,
  type ModelRequest,
  NotMeasured,
  plainUsage,
  protocols,
  type Transport,
} from "@scorecast/core";
import { connectModel, type Exchange, type ModelDeps } from "./connect-model.ts";
import { redact } from "./redact.ts";

const trivialRequest = { messages: [{ role: "user", content: "Reply with the word OK." }] };

/** Throws `NotMeasured` when the model cannot be called at all, such as for want of a key. */
export async function createModelTransport(
  given: ContentOf<"model">,
  deps: ModelDeps,
): Promise<Transport> {
  const protocol = protocols[given.provider];
  const { url, keys, call } = await connectModel(given, protocol.path, deps);
  let model = given;

  const exchange = (request: ModelRequest): Exchange<Completion> => ({
    body: protocol.body(model, request, url),
    read: protocol.read,
    estimate({ text }) {
      const prompt = request.messages.map(({ content }) => content).join("");
      return plainUsage(estimateTokens(prompt, request.images?.length), estimateTokens(text));
    },
  });

  return async (request, control) => {
    const send = () => call(exchange(request), () => exchange(trivialRequest), control);
    const tried = model;
    const { text, toolCalls, stop, usage, costUsd } = await send().catch((error: unknown) => {
      const mended = error instanceof NotMeasured && protocol.mend?.(tried, error.raw ?? "");
      if (!mended) throw error;
      model = { ...model, ...mended };
      return send();
    });
    return {
      text: redact(text, keys),
      toolCalls: toolCalls?.length
        ? toolCalls.map((each) => ({ ...each, arguments: redact(each.arguments, keys) }))
        : undefined,
      stop,
      usage: usage && { inputTokens: usage.inputTokens, outputTokens: usage.outputTokens },
      costUsd,
    };
  };
}
