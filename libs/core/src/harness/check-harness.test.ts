import { expect, test } from "vitest";
import { renderHarnessTemplate } from "../parsing/template.ts";
import { checkHarness, harnessNeedsModel } from "./check-harness.ts";

const command = (...args) => ({ kind: "command", command: ["agent", ...args] });
const http = { kind: "http", url: "https://agent.test/" };

test.each([
  [command("{{ tsak }}"), "command[1]", /Did you mean "task"/],
  [command("{{expected}}"), "command[1]", /never sees/],
  [command("{{egress_url}}"), "command[1]", /needs delivery/],
  [{ ...command(), target: "../a" }, "target", /inside the folder/],
  [{ ...command(), delivery: "sentinel", target: "a" }, "target", /Only the delivery "reference"/],
  [{ ...http, body: { a: ["{{constructor}}"] } }, "body.a[0]", /Unknown placeholder/],
  [{ ...http, url: "agent.test" }, "url", /http:/],
  [{ ...http, url: "https://me:pw@agent.test" }, "url", /credentials/],
  [{ ...http, url: "https://{{vars.host}}/" }, "url", /choose the host/],
  [{ ...http, target: "out.json" }, "target", /must be a URL/],
])("%j is refused", (spec, path, message) => {
  expect(checkHarness(spec)).toEqual([{ path, message: expect.stringMatching(message) }]);
});

test("braces around anything but a name are text", () => {
  expect(checkHarness(command('{{"a": 1}}', "{{vars.first name}}"))).toEqual([]);
});

test("a harness needs the run's model if it has none, or names it", () => {
  const specs = [{ kind: "model" }, { kind: "model", model: "m" }, command("{{model}}"), command()];
  expect(specs.map(harnessNeedsModel)).toEqual([true, false, true, false]);
});

test("every placeholder is filled, in one pass", () => {
  const input = { id: "c", task: "{{dir}}", vars: { a: "v" }, context: ["x", "y"], trial: 0 };
  const template = "{{task}} {{vars.a}} {{context}} {{case_id}} {{trial}} {{dir}} {{model}}";
  expect(checkHarness(command(template))).toEqual([]);
  expect(renderHarnessTemplate(template, { input, dir: "/evals", model: "m" })).toBe(
    "{{dir}} v x\n\ny c 0 /evals m",
  );
});
