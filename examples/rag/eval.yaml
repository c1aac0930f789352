# yaml-language-server: $schema=../../schema/eval-file.schema.json
# Scores a help desk's search and its answers apart. It needs no key.

datasets:
  - id: help-desk
    cases:
      - { task: When can I return a bicycle?, expected: 30 days, relevant: [returns] }
      - { task: Is shipping free?, expected: over 50 euros, relevant: [shipping] }
      - { task: How long is the battery warranty?, expected: 2 years, relevant: [battery] }
      - task: How soon after a return do I get my refund?
        expected: 5 days
        relevant: { refunds: 2, returns: 1 }
      - { task: How long does delivery take?, expected: 3 working days, relevant: [delivery] }
      - { task: Can I pay with coins?, expected: no cash, relevant: [payment] }

harnesses:
  - id: word-search
    kind: command
    command: [node, answer.js, "{{task}}"]
    delivery: sentinel

run:
  name: help desk
  graders:
    - { id: retrieval, config: { k: 3 } }
    - { id: answer-match, config: { mode: contains } }
