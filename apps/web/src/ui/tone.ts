export type Tone = "neutral" | "accent" | "pass" | "fail" | "warn";

export const toneText: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  pass: "text-pass",
  fail: "text-fail",
  warn: "text-warn",
};

export const toneTint: Record<Tone, string> = {
  neutral: "bg-subtle",
  accent: "bg-accent-soft",
  pass: "bg-pass-soft",
  fail: "bg-fail-soft",
  warn: "bg-warn-soft",
};
