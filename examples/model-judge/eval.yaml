# yaml-language-server: $schema=../../schema/eval-file.schema.json
# A model judges made-up summaries against their sources. Needs OPENAI_API_KEY; set
# OPENAI_BASE_URL for any compatible server. --dry-run tells the cost first.

datasets:
  # With no harness, the file's own "output" column is scored.
  - { id: notices, file: summaries.jsonl }

models:
  - { id: mini, provider: openai, model: gpt-5.4-mini }

rubrics:
  - id: good-summary
    requires: [context]
    criteria:
      - {
          id: faithful,
          description: States nothing that the context does not support,
          weight: 3,
          passThreshold: 0.8,
        }
      - { id: complete, description: Keeps every fact that a reader must act on, weight: 2 }
      - { id: brief, description: Is one plain sentence }

judges:
  - { id: summary, kind: model, model: mini, rubric: { id: good-summary } }

run:
  name: summaries
  budgetUsd: 0.5
