// A help desk agent made of rules: node agent.js v1|v2. It reads a case on standard input.
import { json } from "node:stream/consumers";
import { tools } from "./shop.js";

const trace = [];

function call(name, input) {
  const result = tools[name](input);
  trace.push({ type: "tool_call", name, arguments: input });
  trace.push({ type: "tool_result", name, content: JSON.stringify(result ?? null) });
  return result;
}

/** Knows a topic only by its own name, and guesses when it finds nothing. */
function v1(question) {
  const id = question.match(/order (\d+)/i)?.[1];
  if (id) {
    const order = call("find_order", { id });
    return order ? `Order ${id}: ${order.state}.` : `Order ${id} should arrive in 3 days.`;
  }
  const topic = question.match(/returns|refund|shipping|warranty|battery|hours|service|rental/i);
  if (!topic) return "No idea. It usually takes 14 days.";
  return call("read_policy", { topic: topic[0].toLowerCase() });
}

const wordsOf = {
  battery: /batter/i,
  returns: /return|send .*back/i,
  refund: /refund|money back/i,
  shipping: /ship|deliver|postage/i,
  warranty: /warranty|guarantee/i,
  hours: /hours|open|close/i,
  service: /service|tune-up/i,
  rental: /rent|hire/i,
};

/** Knows other words for a topic, reads any four digits as an order, and admits what it lacks. */
function v2(question) {
  const id = question.match(/\b\d{4}\b/)?.[0];
  if (id) {
    const order = call("find_order", { id });
    if (!order) return `Sorry, I cannot find order ${id}.`;
    return `Thanks for asking. Your ${order.item} (${order.total}) is ${order.state}.`;
  }
  const topic = Object.keys(wordsOf).find((name) => wordsOf[name].test(question));
  if (!topic) return "Sorry, I cannot find that. A colleague will write to you.";
  return `Thanks for asking. ${call("read_policy", { topic })}`;
}

const { task } = await json(process.stdin);
const output = { v1, v2 }[process.argv[2]](task);
trace.push({ type: "message", role: "assistant", content: output });
console.log("::scorecast-observation::");
console.log(JSON.stringify({ output, trace }));
