import { expect, test } from "vitest";
import { builtinRubrics } from "./builtin-rubrics.ts";
import { judgingOf } from "./judging.ts";
import { renderPrompt } from "./render-prompt.ts";

const item = { id: "1", task: "TASK", expected: "EXPECTED", alternatives: ["ALTERNATIVE"] };
const trace = [{ type: "message", role: "assistant", content: "SAID" }];
const observation = {
  output: "OUTPUT",
  context: [{ id: "7", text: "PASSAGE" }],
  trace,
  snapshot: {},
};

test.each([
  ["faithfulness", "TASK PASSAGE OUTPUT SAID"],
  ["answer-relevance", "TASK PASSAGE OUTPUT SAID"],
  ["context-precision", "TASK PASSAGE"],
  ["context-recall", "TASK PASSAGE EXPECTED"],
])("%s is shown %s, whatever the template", (id, shown) => {
  const pins = { rubric: { content: builtinRubrics.findLast((rubric) => rubric.id === id) } };
  for (const promptTemplate of [undefined, "{task} {context} {expected} {response} {trace}"]) {
    const { text } = renderPrompt(
      judgingOf({ config: { promptTemplate }, pins }),
      item,
      observation,
    );
    const found = text
      .replace(id === "context-recall" ? "ALTERNATIVE" : "", "")
      .match(/TASK|PASSAGE|EXPECTED|ALTERNATIVE|OUTPUT|SAID/g);
    expect(new Set(found)).toEqual(new Set(shown.split(" ")));
    expect(text).not.toContain("The answer is empty");
  }
});
