// A customer, by rules, so that the example needs no model. It is the "assistant" of its own chat.
import { json } from "node:stream/consumers";

const { messages } = await json(process.stdin);
const [order, mistaken] = messages[0].content.match(/\d+/g);
const heard = messages.at(-1).content;

if (heard.includes("is refunded")) console.log("[DONE]");
else if (heard.includes("Shall I")) console.log("Yes, please.");
else if (!heard.includes("number")) console.log("I would like my money back.");
else console.log(mistaken ? `It is ${mistaken}. No, wait, it is ${order}.` : `It is ${order}.`);
