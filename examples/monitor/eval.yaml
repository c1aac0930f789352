# yaml-language-server: $schema=../../schema/eval-file.schema.json
# Watches app.js, with graders that need no key. docs/monitors.md says how to run the two.

monitors:
  - id: order-desk
    description: Replies to customers who ask where their order is.
    filter: { service: order-desk }
    settleSec: 1
    # For a model's opinion too, add a judge to this file, and name it here: judges: [helpful]
    graders:
      - { id: answer-match, name: names-a-day, config: { mode: regex, expect: "on [a-zA-Z]+day" } }
      - { id: tool-calls, config: { expected: [find_order] } }
      - { id: latency }
    splitBy: [service.version]
    alert: { minPassRate: 0.9, noTrafficSec: 30 }
