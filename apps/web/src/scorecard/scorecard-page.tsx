import type { ConnectionState } from "@scorecast/client";
import clsx from "clsx";
import { useUrlState } from "../lib/use-url-state.ts";
import {
  ErrorNotice,
  GateBadge,
  Page,
  PageHeader,
  Skeleton,
  StatusBadge,
  TableSkeleton,
  Tabs,
} from "../ui/index.ts";
import { CasesPanel } from "./cases/cases-panel.tsx";
import type { Scorecard } from "./live-scorecard.ts";
import { NoSuchScorecard } from "./no-such-scorecard.tsx";
import { PlanPanel } from "./plan-panel.tsx";
import { RunStrip } from "./run-strip.tsx";
import { ScorecardActions } from "./scorecard-actions.tsx";
import { SlicesPanel } from "./slices-panel.tsx";
import { Summary } from "./summary/summary.tsx";
import { TrialsPanel } from "./trials-panel.tsx";
import { useLiveScorecard } from "./use-live-scorecard.ts";

export function ScorecardPage({ id }: { id: string }) {
  const { scorecard, connection, error, reload } = useLiveScorecard(id);
  return (
    <Page title={scorecard?.name ?? "Scorecard"}>
      <ErrorNotice error={error} retry={reload} />
      {scorecard && <Loaded scorecard={scorecard} connection={connection} />}
      {scorecard === undefined && !error && <Loading />}
      {scorecard === null && <NoSuchScorecard />}
    </Page>
  );
}

// The figures sit beside the table, so nothing that appears in mid-run can push its rows down.
const frame = "flex flex-col gap-3 lg:h-[calc(100dvh-var(--spacing-bar)-2.25rem)] lg:min-h-120";
const columns = "flex min-h-0 flex-1 gap-5 max-lg:flex-col";
const side = "relative shrink-0 lg:w-84 lg:overflow-y-auto";

function Loaded({ scorecard, connection }: { scorecard: Scorecard; connection: ConnectionState }) {
  const [params, setParams] = useUrlState();
  const { gate } = scorecard;
  const tabs = [
    { value: "cases", label: "Cases" },
    { value: "slices", label: "Slices" },
    ...(scorecard.plan.trials > 1 ? [{ value: "trials", label: "Trials" }] : []),
    { value: "plan", label: "Plan" },
  ];
  const tab = tabs.find(({ value }) => value === params.get("tab"))?.value ?? "cases";
  const caseIsOpen = tab === "cases" && params.has("case");
  return (
    <div className={frame}>
      <PageHeader
        title={scorecard.name}
        badges={
          <>
            <StatusBadge status={scorecard.status} />
            {gate && <GateBadge passed={gate.passed} />}
          </>
        }
        actions={<ScorecardActions scorecard={scorecard} />}
      />
      <RunStrip scorecard={scorecard} connection={connection} />
      <div className={columns}>
        <section
          aria-label="Summary"
          className={clsx(side, caseIsOpen && "lg:max-[120rem]:hidden")}
        >
          <Summary scorecard={scorecard} />
        </section>
        <Tabs
          fill
          label="Views of this scorecard"
          options={tabs}
          value={tab}
          onChange={(next) => setParams({ tab: next === "cases" ? null : next })}
          className="flex-1"
        >
          {tab === "cases" && <CasesPanel scorecard={scorecard} />}
          {tab === "slices" && <SlicesPanel scorecard={scorecard} />}
          {tab === "trials" && <TrialsPanel scorecard={scorecard} />}
          {tab === "plan" && <PlanPanel scorecard={scorecard} />}
        </Tabs>
      </div>
    </div>
  );
}

function Loading() {
  return (
    <div className={frame}>
      <Skeleton className="my-1 h-6 w-64" />
      <Skeleton className="h-9" />
      <div className={columns}>
        <div className={clsx(side, "space-y-3")}>
          <Skeleton className="h-40" />
          <Skeleton className="h-28" />
        </div>
        <div className="flex-1 overflow-hidden pt-22">
          <TableSkeleton rows={16} />
        </div>
      </div>
    </div>
  );
}
