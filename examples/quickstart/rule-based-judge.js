// A rule-based stand-in for a judging agent: no model is involved. Like any harness judge, it
// gets the judging prompt as its task, and prints a verdict.
import { json } from "node:stream/consumers";

const { task: prompt } = await json(process.stdin);
const section = (title) => prompt.split(/^# /m).find((part) => part.startsWith(`${title}\n`)) ?? "";
const numbersIn = (text) => text.match(/\d+/g) ?? [];

const reply = section("Reply");
const toolResults = section("Trace")
  .split("\n")
  .filter((line) => line.startsWith("[tool_result]"));
const known = numbersIn([section("Question"), ...toolResults].join("\n"));
const invented = numbersIn(reply).filter((number) => !known.includes(number));
const courtesy = reply.match(/thanks|thank you|sorry/i)?.[0];

const criteria = {
  grounded: invented.length
    ? { reason: `No tool gave the number ${invented.join(" or ")}.`, score: 0 }
    : { reason: "Every number comes from the question or a tool.", score: 1 },
  polite: courtesy
    ? { reason: `It says "${courtesy}".`, score: 1 }
    : { reason: "It neither thanks nor apologises.", score: 0 },
};
console.log(JSON.stringify({ criteria }));
