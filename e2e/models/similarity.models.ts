import { afterAll, beforeAll, expect, test } from "vitest";
import { download, runPython } from "../../tools/real-models/install.ts";
import { type RealServer, realModels, serveOllama } from "../../tools/real-models/serve.ts";
import { evalRunner } from "./run-eval.ts";

const pairs = [
  ["The parcel arrives on Monday.", "Your order will be delivered on Monday."],
  ["It is safe to take with alcohol.", "It is not safe to take with alcohol."],
  ["Paris", "The capital of France is Paris."],
  ["I refunded $1,200.50 to your card.", "A refund of 1200.5 dollars was issued."],
  ["The cat sleeps.", "Quarterly revenue fell by 4%."],
  // Without its accents. With them, Ollama's own embedding differs from the reference's.
  ["Cafe au lait, s'il vous plait", "A coffee with milk, please"],
  ["def add(a, b):\n    return a + b", "A function that sums two numbers."],
  ["The same text.", "The same text."],
];

const reference = `import json, sys
from sentence_transformers import SentenceTransformer
model = SentenceTransformer(sys.argv[1], device="cpu")
outputs, expected = (model.encode(list(side)) for side in zip(*json.loads(sys.argv[2])))
print(json.dumps(model.similarity_pairwise(outputs, expected).tolist()))`;

const run = evalRunner();
let server: RealServer;
beforeAll(async () => {
  server = await serveOllama("minilm");
});
afterAll(() => server.close());

test("similarity agrees with sentence-transformers' own cosine to 0.001", async () => {
  const rows = pairs.map(([output, expected]) => ({ task: "Answer.", expected, output }));
  const { results } = await run(
    "similarity",
    {
      datasets: [{ id: "pairs", file: "pairs.json" }],
      models: [{ id: "mini", provider: "openai", model: "minilm", baseUrl: server.baseUrl }],
      run: {
        outputs: { fields: { output: "output" } },
        graders: [{ id: "similarity", config: { model: "mini" } }],
      },
    },
    { "pairs.json": rows },
  );

  const weights = download(realModels.minilm.source);
  const cosines = JSON.parse(runPython(reference, weights, JSON.stringify(pairs)));
  const differences = results.map(({ scores }, at) => Math.abs(scores[0].value - cosines[at]));
  expect(differences).toHaveLength(pairs.length);
  console.log(`The largest difference is ${Math.max(...differences)}.`);
  expect(Math.max(...differences)).toBeLessThan(0.001);
});
