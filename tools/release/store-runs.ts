import type { Actions } from "./actions.ts";

const register = ({ mutate }: Actions, bundle: object) =>
  mutate(`bundleApply(bundle: ${literal(bundle)})`);

/** As GraphQL writes it. No text in these values holds a quote. */
const literal = (value: object) => JSON.stringify(value).replace(/"(\w+)":/g, "$1:");

/** A panel, a pairwise judge, conversations, and scores that came with their outputs. */
export async function storeScoring(actions: Actions) {
  const { run } = actions;
  const turns = [
    { content: "What is 2 + 2?", expected: "4" },
    { content: "Double it.", expected: "8" },
  ];
  await register(actions, {
    datasets: [{ id: "chats", cases: [{ id: "doubling", turns }] }],
    judges: [
      { id: "jury", kind: "panel", judges: ["quality@1.1.0", "peer"], combine: "all" },
      { id: "better", kind: "pairwise", model: "small", rubric: "Which is better?" },
    ],
  });
  const judged = await run("COMPLETED", {
    name: "judged",
    harness: "plain",
    judges: ["jury", "better"],
    against: { scorecard: "recorded" },
  });
  const chatted = await run("COMPLETED", {
    name: "chatted",
    dataset: "chats",
    harness: "plain",
    user: { model: "small", instructions: "Ask for more sums.", maxTurns: 3 },
    graders: [{ id: "answer-match" }],
  });
  await run("COMPLETED", {
    name: "scored",
    limit: 2,
    outputs: [
      { caseId: "0042", output: "4", scores: [{ metric: "own", value: 0.9, pass: true }] },
      { caseId: "b", output: "8", scores: [{ metric: "own", error: "It broke." }] },
    ],
  });
  return { judged, chatted };
}

/** A larger dataset: a corrected rate, labels with a history, a run that stops early, and edits. */
export async function storeSums(actions: Actions) {
  const { run, mutate } = actions;
  // The judge fails every fourth case, and so do people, who also fail every seventh.
  const cases = Array.from({ length: 48 }, (_, n) => {
    const first = 10 * n + (n % 4 === 0 ? 3 : 1);
    return { id: `s${n}`, task: `What is ${first} + 4?`, expected: `${first + 4}` };
  });
  const outputs = cases.map(({ id, expected }, n) => ({
    caseId: id,
    output: n % 4 === 0 ? "0" : expected,
  }));
  await register(actions, { datasets: [{ id: "sums", cases }] });

  const onSums = { dataset: "sums", outputs };
  const sampled = await run("COMPLETED", { ...onSums, name: "sampled", judges: ["quality@1.1.0"] });
  const label = (labels: object[], more = {}) =>
    mutate(
      `labelsSet(input: ${literal({ scorecardId: sampled, metric: "judge:quality", author: "script", labels, ...more })})`,
      "... on LabelsStored { changeId }",
    );
  const sample = cases.slice(0, 34).map(({ id }, n) => ({
    caseId: id,
    label: n % 4 === 0 || n % 7 === 0 ? "fail" : "pass",
  }));
  await label(sample, { randomSample: true });
  const mistake = await label([{ caseId: "s1", label: "fail" }]);
  await mutate(`labelChangeUndo(id: "${mistake.changeId}")`);
  const relabelled: string = (await label([{ caseId: "s0", label: "pass" }])).changeId;

  const stopped = await run("COMPLETED", {
    ...onSums,
    name: "stopped",
    graders: [{ id: "answer-match" }],
    gate: { minPassRate: 0.2 },
    stopEarly: true,
    seed: 7,
    concurrency: 1,
  });

  const edit = (args: string) => mutate(`datasetDraftEdit(name: "sums", ${args})`);
  await edit('caseId: "s1", case: { id: "s1", task: "What is 1 + 1?", expected: "2" }');
  await edit('caseId: "s2"');
  await mutate('datasetDraftPublish(name: "sums")');
  await edit('case: { id: "new", task: "What is 5 + 5?", expected: "10" }');
  return { sampled, relabelled, stopped };
}
