# yaml-language-server: $schema=../../schema/eval-file.schema.json
# Scores answers that are already in a table; nothing is run. The answers here are made up.
# The other column needs no eval file:
#   scorecast run answers.csv --field output=old_prompt --match last-number

datasets:
  - { id: word-problems, file: answers.csv }

run:
  name: new prompt
  outputs: { fields: { output: new_prompt } }
  graders:
    - { id: answer-match, config: { mode: last-number } }

gate:
  minPassRate: 0.8
