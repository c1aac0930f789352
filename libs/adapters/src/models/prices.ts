import type { ModelPrice } from "@pydantic/genai-prices";
import type { BilledUsage, ContentOf } from "@scorecast/core";

export interface Pricing {
  /** USD per million tokens, before any discount or surcharge. */
  rates: { input: number; output: number };
  cost(usage: BilledUsage): number | null;
}

/** USD per million tokens: the model's own `price`, else the price list's. Null when unknown. */
export async function modelPrice(model: ContentOf<"model">): Promise<Pricing["rates"] | null> {
  return (await pricingOf(model))?.rates ?? null;
}

export async function pricingOf(model: ContentOf<"model">): Promise<Pricing | null> {
  const { price } = model;
  if (price) {
    return {
      rates: price,
      cost: (usage) => (usage.inputTokens * price.input + usage.outputTokens * price.output) / 1e6,
    };
  }

  // The table is a megabyte of code, so it loads only when needed. It is never updated online.
  const { calcPrice } = await import("@pydantic/genai-prices");
  const listed =
    (model.baseUrl && calcPrice({}, model.model, { providerApiUrl: model.baseUrl })) ||
    calcPrice({}, model.model, { providerId: model.provider });
  if (!listed) return null;
  const provider = { ...listed.provider, models: [listed.model] };
  return {
    rates: {
      input: baseRate(listed.model_price.input_mtok),
      output: baseRate(listed.model_price.output_mtok),
    },
    cost(usage) {
      const counts = {
        input_tokens: usage.inputTokens,
        output_tokens: usage.outputTokens,
        cache_read_tokens: usage.cacheReadTokens,
        cache_write_tokens: usage.cacheWriteTokens,
        output_reasoning_tokens: usage.reasoningTokens,
      };
      return calcPrice(counts, model.model, { provider })?.total_price ?? null;
    },
  };
}

const baseRate = (rate: ModelPrice[string]) => (typeof rate === "object" ? rate.base : (rate ?? 0));
