# yaml-language-server: $schema=../../schema/eval-file.schema.json
# Pulls an invoice's details out of an email, and scores each field. It needs no key.

datasets:
  - id: invoices
    file: invoices.jsonl

harnesses:
  - id: extractor
    kind: command
    command: [node, extract.js, "{{task}}"]

run:
  name: invoice extraction
  graders:
    - id: json-match
      config:
        fields: [number, customer.name, total]
        ignore: [extractedAt]
        tolerance: 0.005
    - { id: answer-match, name: no-nulls, not: true, config: { mode: contains, expect: "null" } }
