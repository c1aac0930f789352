import { InvalidSpec, type SpecIssue } from "@scorecast/core";

export interface LocatedIssue extends SpecIssue {
  line: number;
}

const LISTED = 100;

/** Such as `eval.yaml:12: run.trials: …`. */
export function describeIssue(file: string, { line, path, message }: LocatedIssue): string {
  return `${file}:${line}: ${path && `${path}: `}${message}`;
}

/** Its message has a line for each issue, in the file's order. */
export class InvalidEvalFile extends InvalidSpec {
  readonly located: LocatedIssue[];

  constructor(file: string, issues: LocatedIssue[]) {
    const byText = new Map(
      issues
        .toSorted((a, b) => a.line - b.line)
        .map((issue) => [describeIssue(file, issue), issue]),
    );
    const more = byText.size > LISTED ? [`${file}: and ${byText.size - LISTED} more.`] : [];
    super([{ path: "", message: [...[...byText.keys()].slice(0, LISTED), ...more].join("\n") }]);
    this.located = [...byText.values()];
  }
}
