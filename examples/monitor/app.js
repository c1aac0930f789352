// A made-up order desk that answers eight customers a second, and sends each answer as a trace.
// No model is involved. Usage: node app.js [seconds between releases]
import { randomBytes, randomInt } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

const { SCORECAST_URL = "http://127.0.0.1:4800", SCORECAST_DATA_DIR = ".scorecast" } = process.env;
const releaseEveryMs = 1000 * Number(process.argv[2] ?? 60);
const days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];

function findOrder(number) {
  if (number % 30 === 0) return null;
  const day = days[number % days.length];
  return number % 3 === 0 ? { courier: { day } } : { day };
}

const careful = (order) => order.day ?? order.courier.day;
const releases = [
  { version: "1.4.0", dayOf: careful },
  // It forgets the orders that go by courier.
  { version: "1.5.0", dayOf: (order) => order.day },
  { version: "1.5.1", dayOf: careful },
];

// A real app would leave what follows to an OpenTelemetry SDK: see docs/traces.md.
const attributes = (values) =>
  Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));

function answerOne({ dayOf }) {
  const number = randomInt(1000, 10_000);
  const order = findOrder(number);
  const reply = order
    ? `Order ${number} arrives on ${dayOf(order)}.`
    : `Sorry, I cannot find order ${number}.`;

  const [traceId, rootId] = [16, 8].map((size) => randomBytes(size).toString("hex"));
  const start = Date.now() - randomInt(400, 1200);
  const span = (name, spanId, parentSpanId, end, values) => ({
    ...{ traceId, spanId, parentSpanId, name, attributes: attributes(values) },
    ...{ startTimeUnixNano: `${start}000000`, endTimeUnixNano: `${end}000000` },
  });
  return [
    span("answer", rootId, "", Date.now(), {
      "input.value": `Where is my order ${number}?`,
      "output.value": reply,
    }),
    span("execute_tool find_order", randomBytes(8).toString("hex"), rootId, start + 200, {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "find_order",
      "gen_ai.tool.call.arguments": JSON.stringify({ number }),
      "gen_ai.tool.call.result": JSON.stringify(order),
    }),
  ];
}

async function send({ version }, spans) {
  const key =
    process.env.SCORECAST_API_KEY ?? readFileSync(`${SCORECAST_DATA_DIR}/admin-key`, "utf8");
  const resource = {
    attributes: attributes({ "service.name": "order-desk", "service.version": version }),
  };
  const response = await fetch(new URL("/v1/traces", SCORECAST_URL), {
    method: "POST",
    headers: { authorization: `Bearer ${key.trim()}`, "content-type": "application/json" },
    body: JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans }] }] }),
  });
  if (!response.ok) throw new Error(await response.text());
}

try {
  for (const release of releases) {
    console.log(`Version ${release.version} is answering.`);
    const until = release === releases.at(-1) ? Infinity : Date.now() + releaseEveryMs;
    while (Date.now() < until) {
      await send(
        release,
        [1, 2, 3, 4].flatMap(() => answerOne(release)),
      );
      await setTimeout(500);
    }
  }
} catch (error) {
  console.error(`The traces could not be sent to ${SCORECAST_URL}: ${error.message}
Start "scorecast serve" in this folder, or set SCORECAST_URL and SCORECAST_API_KEY.`);
  process.exitCode = 2;
}
