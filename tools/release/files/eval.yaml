datasets:
  - id: quiz
    file: cases.csv
    fields: { task: question, expected: answer }
models:
  - { id: small, provider: openai, model: scripted, price: { input: 1, output: 2 } }
rubrics:
  - id: helpful
    criteria:
      - { id: correct, description: Agrees with the expected answer, weight: 3, passThreshold: 0.8 }
      - { id: clear, description: Easy to read, scale: { min: 1, max: 5 } }
      - id: tone
        description: How it treats the reader
        labels: [{ label: curt, value: 0 }, { label: warm, value: 1 }]
judges:
  - { id: quality, kind: model, model: small, rubric: { id: helpful }, passThreshold: 0.7 }
run:
  name: recorded
  outputs: { fields: { output: output } }
  graders: [{ id: answer-match, config: { mode: contains } }, { id: text-metric }]
  cache: false
gate:
  minPassRate: 0.7
  metrics: { "judge:quality": { minMean: 0.5 } }
