/** What a prompt template may name, besides `{vars.name}` and `{metadata.name}`. */
export const placeholders = [
  "task",
  "rubric",
  "criteria",
  "expected",
  "final_answer",
  "response",
  "conversation",
  "trace",
  "dom",
  "context",
  "verdict_instruction",
] as const;
