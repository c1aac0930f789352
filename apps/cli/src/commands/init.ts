import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { fileFault } from "../files.ts";
import { type JsonFlag, print } from "../terminal/output.ts";

const starter = `# Run it with: scorecast run <this file>

datasets:
  - id: starter
    # A table works too (CSV, JSON Lines, xlsx, ...): replace "cases" with "file: cases.csv".
    cases:
      - { id: sum, task: "What is 17 + 25?", expected: "42" }
      - { id: product, task: "What is 6 * 9?", expected: "54" }
      - { id: difference, task: "What is 10 - 14?", expected: "-4" }
      - { id: in-words, task: "What is half of twelve?", expected: "6" }

harnesses:
  # The system under test. This one is a toy calculator: put your own command here, such as
  # [python, agent.py, "{{task}}"]. What it prints is the output.
  - id: calculator
    kind: command
    command:
      - node
      - -e
      - |
        const [, a, sign, b] = process.argv[1].match(/(\\d+) ([-+*]) (\\d+)/) ?? [];
        const result = { "+": +a + +b, "-": a - b, "*": a * b }[sign];
        console.log(result === undefined ? "I cannot tell." : \`It is \${result}.\`);
      - "{{task}}"

# A model can judge what no grader can. This one needs OPENAI_API_KEY.
# judges:
#   - id: quality
#     kind: model
#     provider: openai
#     model: gpt-5.4-mini
#     rubric: The answer is correct, and stated in one plain sentence.

run:
  name: starter
  graders:
    - { id: answer-match, config: { mode: last-number } }

# Below this, the command exits with 1.
gate:
  minPassRate: 0.7
`;

export async function init(path: string | undefined, flags: JsonFlag): Promise<void> {
  const file = path ?? "eval.yaml";
  const text = file.endsWith(".json") ? await asJson() : starter;
  await mkdir(dirname(file), { recursive: true })
    .then(() => writeFile(file, text, { flag: "wx" }))
    .catch(fileFault("write", file));
  print(flags, { file }, `Wrote ${file}. Run it with: scorecast run ${file}`);
}

async function asJson(): Promise<string> {
  const { parseEvalFile } = await import("@scorecast/tables");
  return `${JSON.stringify((await parseEvalFile(starter, "eval.yaml")).data, null, 2)}\n`;
}
