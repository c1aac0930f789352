import { formatValue, type GraderSpec, type RegistryKind } from "@scorecast/core";
import Link from "next/link";
import type { ReactNode } from "react";
import { cutText, formatCount, formatJson, formatTime } from "../lib/format.ts";
import { href } from "../lib/use-url-state.ts";
import { Facts, ScorecardLink, Section } from "../ui/index.ts";
import type { Scorecard } from "./live-scorecard.ts";

function Against({ scorecardId, name }: NonNullable<Scorecard["plan"]["against"]>) {
  if (!scorecardId) return "Recorded outputs";
  return (
    <ScorecardLink className="link" id={scorecardId}>
      {name}
    </ScorecardLink>
  );
}

function pinned(kind: RegistryKind, entry: Scorecard["plan"]["harness"]): ReactNode {
  if (!entry?.version) return entry?.name;
  return (
    <Link className="link" href={href("/registry", { kind, ...entry })}>
      {entry.name}@{entry.version}
    </Link>
  );
}

function Rows({ rows }: { rows: [label: string, value: ReactNode][] }) {
  return (
    <dl className="divide-y rounded-lg border bg-surface">
      {rows
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label} className="wrap-anywhere flex items-baseline gap-4 px-3 py-2">
            <dt className="w-28 shrink-0 text-muted sm:w-40">{label}</dt>
            <dd className="min-w-0 flex-1">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** What the run was pinned to, what it used, and where it came from. */
export function PlanPanel({ scorecard }: { scorecard: Scorecard }) {
  const { plan, parent, usage } = scorecard;
  const graders = ([plan.graders ?? [], plan.addGraders].flat() as GraderSpec[]).map(
    ({ id, name, config = {} }): [string, ReactNode] => [
      name ?? id,
      <Facts
        key={name ?? id}
        facts={[
          ["Grader", id],
          ...Object.entries(config).map(([setting, value]): [string, string] => [
            setting,
            cutText(formatJson(value), 400),
          ]),
        ]}
      />,
    ],
  );
  const withMembers = plan.judges.flatMap((judge) => [
    judge,
    ...judge.members.map((member) => ({ ...member, name: `${judge.name}:${member.name}` })),
  ]);
  const judges = withMembers.map(
    ({ name, ref, judge, rubric, model, harness }): [string, ReactNode] => [
      `judge:${name}`,
      <Facts
        key={name}
        facts={[
          ["Judge", pinned("judge", judge) ?? `${ref} (not found)`],
          ["Rubric", pinned("rubric", rubric)],
          ["Model", pinned("model", model)],
          ["Harness", pinned("harness", harness)],
        ]}
      />,
    ],
  );
  const judged = usage.judgeCalls + usage.cacheHits > 0;
  const cost = (usd: number | null) => (usd === null ? "Unknown price" : formatValue(usd, "USD"));
  return (
    <div className="space-y-5">
      <Section
        title="Plan"
        description="Pinned when the run started. Moving a tag never changes it."
      >
        <Rows
          rows={[
            ["Dataset", pinned("dataset", plan.dataset)],
            ["Outputs", pinned("harness", plan.harness) ?? "Recorded"],
            ["Model", pinned("model", plan.model)],
            [
              "Simulated user",
              plan.user && (
                <>
                  {pinned(plan.user.kind === "model" ? "model" : "harness", plan.user)}, for at most{" "}
                  {plan.user.maxTurns} turns: {plan.user.instructions}
                </>
              ),
            ],
            ["Graders", plan.graders === null && "Each case's own"],
            ...graders,
            ...judges,
            ["Compared with", plan.against && <Against {...plan.against} />],
            ["Required", plan.required.join(", ") || null],
            ["Inline judge model", pinned("model", plan.judgeModel)],
            ["Trials", plan.trials],
            ["Concurrency", plan.concurrency],
            [
              "Order",
              plan.seed === null ? "As in the dataset" : `Random, by the seed ${plan.seed}`,
            ],
            ["Reply cache", plan.cache ? "On" : "Off"],
            ["Runtime", plan.runtime],
          ]}
        />
      </Section>
      <Section title="Run">
        <Rows
          rows={[
            ["Started", `${formatTime(scorecard.createdAt)} by ${scorecard.createdBy}`],
            [
              scorecard.origin === "RETRY" ? "Retry of" : "Re-score of",
              parent && (
                <Link className="link" href={href("/scorecard", { id: parent.id })}>
                  {parent.name}
                </Link>
              ),
            ],
            [
              "Judge calls",
              judged &&
                `${formatCount(usage.judgeCalls)}, and ${formatCount(usage.cacheHits)} from the cache`,
            ],
            [
              "Judge tokens",
              judged &&
                `${formatCount(usage.inputTokens)} in, ${formatCount(usage.outputTokens)} out`,
            ],
            ["Judge cost", judged && cost(usage.judgeCostUsd)],
            ["Harness cost", usage.harnessCostUsd !== null && cost(usage.harnessCostUsd)],
            ["Simulated user's cost", usage.userCalls > 0 && cost(usage.userCostUsd)],
            [
              "Scorecard id",
              <code key="id" className="text-xs">
                {scorecard.id}
              </code>,
            ],
            ...Object.entries(scorecard.metadata ?? {}).map(([key, value]): [string, string] => [
              key,
              formatJson(value),
            ]),
          ]}
        />
      </Section>
    </div>
  );
}
