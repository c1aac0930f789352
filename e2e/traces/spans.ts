import { randomBytes } from "node:crypto";

export const newTraceId = () => randomBytes(16).toString("hex");

export const said = (role: string, content: string) =>
  JSON.stringify([{ role, parts: [{ type: "text", content }] }]);

const keyValues = (values: Record<string, string | number>) =>
  Object.entries(values).map(([key, value]) => ({
    key,
    value: typeof value === "number" ? { intValue: String(value) } : { stringValue: value },
  }));

/** An agent's turn in OTLP/JSON: the root span, a tool call, and a model call of 30 and 7 tokens. */
export function agentSpans(
  traceId: string,
  task: string,
  answer: string,
  { second = 0, attributes = {} } = {},
) {
  const ns = (ms: number) => `${1_700_000_000_000 + second * 1000 + ms}000000`;
  const span = (
    number: number,
    name: string,
    from: number,
    to: number,
    values: Record<string, string | number>,
  ) => ({
    traceId,
    spanId: String(number).repeat(16),
    parentSpanId: number === 1 ? "" : "1".repeat(16),
    name,
    startTimeUnixNano: ns(from),
    endTimeUnixNano: ns(to),
    attributes: keyValues(values),
  });
  return [
    span(1, "answer", 0, 1500, { "input.value": task, "output.value": answer, ...attributes }),
    span(2, "execute_tool search", 100, 400, {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "search",
      "gen_ai.tool.call.result": "One page found.",
    }),
    span(3, "chat", 500, 1400, {
      "gen_ai.operation.name": "chat",
      "gen_ai.request.model": "small",
      "gen_ai.usage.input_tokens": 30,
      "gen_ai.usage.output_tokens": 7,
      "gen_ai.input.messages": said("user", task),
      "gen_ai.output.messages": said("assistant", answer),
    }),
  ];
}

export function exportOf(spans: object[], more = {}) {
  const resource = { attributes: keyValues({ "service.name": "helpdesk", ...more }) };
  return { resourceSpans: [{ resource, scopeSpans: [{ spans }] }] };
}
