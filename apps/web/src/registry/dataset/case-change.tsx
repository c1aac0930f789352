import type { ReactNode } from "react";
import { formatCode, formatJson } from "../../lib/format.ts";
import { Badge, TextDiff } from "../../ui/index.ts";
import { listOf, type Spec, specOf } from "../spec.ts";

const tones = { ADDED: "pass", REMOVED: "fail", CHANGED: "neutral" } as const;

function textOf(item: Spec, name: string): string {
  if (name === "tags") return listOf(item.tags).join(", ");
  return item[name] === undefined ? "" : formatJson(item[name]);
}

/** One case before and after: its task, and each field that differs. */
export function CaseChange(props: {
  change: keyof typeof tones;
  before: unknown;
  after: unknown;
  notes?: ReactNode;
  actions?: ReactNode;
}) {
  const [before, after] = [specOf(props.before), specOf(props.after)];
  const ids = [...new Set([before.id, after.id].filter(Boolean))];
  const fields = [...new Set(["task", "expected", ...Object.keys(before), ...Object.keys(after)])];
  const shown = fields.filter(
    (name) =>
      name === "task" ||
      (name !== "id" && JSON.stringify(before[name]) !== JSON.stringify(after[name])),
  );
  return (
    <li className="space-y-2 px-3 py-2.5">
      <div className="flex min-h-6.5 flex-wrap items-center gap-2">
        <Badge tone={tones[props.change]}>{formatCode(props.change)}</Badge>
        <code className="wrap-anywhere text-xs">{ids.join(" → ")}</code>
        {props.notes}
        <span className="ml-auto flex gap-2">{props.actions}</span>
      </div>
      <dl className="grid items-start gap-x-4 gap-y-1.5 sm:grid-cols-[6rem_minmax(0,1fr)]">
        {shown.map((name) => (
          <div key={name} className="contents">
            <dt className="wrap-anywhere text-muted text-xs capitalize sm:pt-2.5">{name}</dt>
            <dd className="min-w-0">
              <TextDiff before={textOf(before, name)} after={textOf(after, name)} />
            </dd>
          </div>
        ))}
      </dl>
    </li>
  );
}
