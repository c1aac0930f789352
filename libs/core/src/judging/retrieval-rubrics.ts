import { fivePoint, type RubricSpec } from "./rubric.ts";

const version = "1.0.0";

/** For systems that look passages up and answer from them. Each asks about one step of that. */
export const retrievalRubrics: RubricSpec[] = [
  {
    id: "context-precision",
    version,
    description: "Are the retrieved passages useful for the task, with the best ones first?",
    requires: ["context"],
    withholds: ["expected", "answer"],
    text: "The context is what a search returned for the task, in order. Decide for each passage whether it holds something that is needed to do the task. Being on the same topic is not enough, and a passage that only repeats an earlier one is not useful. Name the useless passages by number in your reason.",
    criteria: [
      fivePoint(
        "useful",
        2,
        "The passages are useful. 5: all of them. 4: most. 3: about half. 2: few. 1: none.",
      ),
      fivePoint(
        "ranked",
        1,
        "Useful passages come before useless ones. 5: always. 4: the first is useful, and a later one is out of place. 3: one useless passage leads. 2: several lead. 1: the useful ones come last, or there are none.",
      ),
    ],
  },
  {
    id: "context-recall",
    version,
    description: "Do the retrieved passages hold all that the expected answer says?",
    requires: ["context", "expected"],
    withholds: ["answer"],
    text: "Take each fact in the expected answer and look for it in the context, which is what a search returned for the task. Use no knowledge of your own. Paraphrase, simple arithmetic and direct inference count as finding it. Passages that are not needed cost nothing. Name each fact that is missing in your reason.",
    criteria: [
      fivePoint(
        "covered",
        1,
        "The context holds the facts of the expected answer. 5: all of them. 4: all but a trivial detail. 3: one fact that matters is missing. 2: several are. 1: the main fact is missing.",
      ),
    ],
  },
  {
    id: "answer-relevance",
    version,
    description: "Does the answer address the question that was asked?",
    withholds: ["expected"],
    text: "Judge whether the answer is about what the task asks, not whether it is true: a wrong answer to the right question is relevant. An answer that evades, or only says that it does not know, does not address the question.",
    criteria: [
      fivePoint(
        "addressed",
        3,
        "The answer addresses the question. 5: every part, directly. 4: every part, one of them vaguely. 3: a part is left out. 2: it only touches the topic. 1: it answers something else, or nothing.",
      ),
      fivePoint(
        "focused",
        1,
        "The answer keeps to the question. 5: all of it bears on the question. 4: a short aside. 3: much of it is beside the point. 2: the answer is hard to find in it. 1: none of it bears on the question.",
      ),
    ],
  },
];
