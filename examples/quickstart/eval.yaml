# yaml-language-server: $schema=../../schema/eval-file.schema.json
# Two versions of a small help desk agent, on the same questions. Needs no key and no network.

datasets:
  - id: help-desk
    description: Questions to a made-up bicycle shop.
    file: cases.csv

harnesses:
  - { id: agent-v1, kind: command, command: [node, agent.js, v1], delivery: sentinel }
  - { id: agent-v2, kind: command, command: [node, agent.js, v2], delivery: sentinel }
  - id: rule-based-judge
    description: A few regular expressions that stand in for a judging agent. It is not a model.
    kind: command
    command: [node, rule-based-judge.js]

rubrics:
  - id: help-desk-reply
    criteria:
      - {
          id: grounded,
          description: Every number in the reply comes from the question or a tool,
          weight: 2,
        }
      - { id: polite, description: The reply thanks the customer or apologises }
    promptTemplate: |
      Judge a help desk's reply.

      # Criteria
      {criteria}

      # Question
      {task}

      # Trace
      {trace}

      # Reply
      {final_answer}

      # Verdict
      {verdict_instruction}

judges:
  # For a model's opinion: kind: model, provider: openai, model: gpt-5.4-mini
  - {
      id: rule-based,
      kind: harness,
      harness: rule-based-judge,
      rubric: { id: help-desk-reply },
      passThreshold: 0.6,
    }

run:
  name: quickstart
  harness: [agent-v1, agent-v2]
  graders:
    - { id: answer-match, config: { mode: contains } }
    - { id: steps }
    - { id: latency }
