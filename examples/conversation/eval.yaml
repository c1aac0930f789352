# An agent that talks with a simulated user. It needs no key:
#   scorecast run examples/conversation/eval.yaml
datasets:
  - id: refund-chats
    cases:
      - id: plain
        vars: { goal: You want a refund of order 17. }
        expectedTools: [{ name: refund, arguments: { order: 17 } }]
      - id: slip
        vars: { goal: "You want a refund of order 23. You first say 99, and correct yourself." }
        expectedTools: [{ name: refund, arguments: { order: 23 } }]
      - id: scripted-start
        turns: [Order 41 came broken.]
        vars: { goal: You want a refund of order 41. }
        expectedTools: [{ name: refund, arguments: { order: 41 } }]
harnesses:
  - { id: refund-agent, kind: command, command: [node, agent.js], delivery: sentinel }
  - { id: customer, kind: command, command: [node, customer.js] }
run:
  # To have a model play the user, write `model: openai:gpt-5.4-mini` in place of `harness`.
  user: { harness: customer, instructions: "{{vars.goal}}", maxTurns: 6 }
  graders: [{ id: tool-calls }]
