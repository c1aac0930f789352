import { describe, expect, test, vi } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases } from "../../../../tools/testing/run-kit.ts";

// All that a new provider takes: its protocol, and its line in the list.
vi.mock("../../../core/src/providers/protocols.ts", async (original) => {
  const { protocols } = await original();
  const acme = {
    baseUrl: "https://acme.invalid",
    baseUrlSetting: "ACME_BASE_URL",
    namePrefix: "roadrunner",
    path: "/chat/completions",
    secret: "ACME_KEY",
    headers: (key) => ({ "x-acme": key }),
    body: ({ model }, { messages }) => ({ model, messages }),
    read: ({ said }) => ({ text: said, stop: "end" }),
  };
  return { protocols: { ...protocols, acme } };
});

describe("a new provider", () => {
  const kit = runKit(databases[0]);

  test.each(["m", "acme:coyote", "roadrunner-2"])(
    "judges as %s, with its own key",
    async (model) => {
      Object.assign(kit.engine.config.env, {
        ACME_BASE_URL: kit.models.openaiBaseUrl,
        ACME_KEY: "k",
      });
      kit.models.reply = () => ({ body: { said: '{"reason": "Fine.", "score": 1}' } });
      await kit.worker();
      const bundle = {
        models: [{ id: "m", provider: "acme", model: "m" }],
        judges: [{ id: "j", kind: "model", model, rubric: "Is it right?" }],
      };
      const { metrics } = await kit.run(someCases(1), { judges: ["j"] }, bundle);
      expect(metrics[0]).toMatchObject({ measured: 1, mean: 1 });
      expect(kit.models.requests[0].headers["x-acme"]).toBe("k");
    },
  );
});
