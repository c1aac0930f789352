// The baseline: the same calls as a run, from node:http alone. It stores and checks nothing.
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";

const { url, concurrency, body, first } = JSON.parse(readFileSync("call.json", "utf8"));
const cases = readFileSync("cases.jsonl", "utf8").trim().split("\n").values();
const agent = new Agent({ keepAlive: true });
const options = { agent, method: "POST", headers: { "content-type": "application/json" } };

async function lane() {
  for (const line of cases) {
    const { task, output } = JSON.parse(line);
    const response = await new Promise((resolve, reject) =>
      request(url, options, resolve)
        .on("error", reject)
        .end(body.replace(first.task, task).replace(first.output, output)),
    );
    JSON.parse((await json(response)).choices[0].message.content);
  }
}

await Promise.all(Array.from({ length: concurrency }, lane));
agent.destroy();
