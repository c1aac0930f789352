# yaml-language-server: $schema=../../schema/eval-file.schema.json
# Calls a running service for each case. Start it first: node service.js

datasets:
  - id: tickets
    cases:
      - { task: I was charged twice in May., expected: billing }
      - { task: Please send last year's invoice., expected: billing }
      - { task: My password no longer works., expected: access }
      - { task: The export page is blank., expected: bugs }
      - { task: The invoice page shows an error., expected: bugs }
      - { task: Do you have an office in Lisbon?, expected: general }

harnesses:
  - id: router
    kind: http
    url: http://127.0.0.1:8750/route
    body: { ticket: "{{task}}" }
    answerPath: routing.team

run:
  name: ticket routing
  graders:
    - { id: answer-match }
    - { id: latency }
