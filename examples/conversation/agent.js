// A shop's refund agent, by rules. It keeps nothing between turns: each gets the whole chat.
import { json } from "node:stream/consumers";

const { messages } = await json(process.stdin);
const said = messages.filter(({ role }) => role === "user").map(({ content }) => content);
// Its fault: it takes the first number that it hears, even if the customer corrects it.
const order = said.join(" ").match(/\d+/)?.[0];

let output = order ? `Shall I refund order ${order}?` : "What is the order's number?";
const trace = [];
if (order && /^yes/i.test(said.at(-1))) {
  trace.push({ type: "tool_call", name: "refund", arguments: { order: Number(order) } });
  output = `Order ${order} is refunded.`;
}
console.log(`::scorecast-observation::\n${JSON.stringify({ output, trace })}`);
