import { FileUp, Tags } from "lucide-react";
import { useState } from "react";
import { refresh } from "../lib/refresh.ts";
import { href, useUrlState } from "../lib/use-url-state.ts";
import { NoSuchScorecard } from "../scorecard/no-such-scorecard.tsx";
import { usePolledQuery } from "../scorecard/use-live-query.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  Button,
  ButtonLink,
  EmptyState,
  ErrorNotice,
  Field,
  Page,
  PageHeader,
  Select,
  TableSkeleton,
  Tabs,
} from "../ui/index.ts";
import { CalibrationView } from "./calibration-view.tsx";
import { ChangesView } from "./changes-view.tsx";
import { ImportDialog, type Imported, ImportNotice } from "./import-dialog.tsx";
import { Labeller } from "./labeller.tsx";
import { type Choices, type Reviewed, ReviewQuery } from "./review.ts";
import { Sampler } from "./sampler.tsx";

const tabs = [
  { value: "label", label: "Label", writes: true },
  { value: "sample", label: "Random sample", writes: true },
  { value: "calibration", label: "Calibration", writes: false },
  { value: "history", label: "History", writes: false },
] as const;

export function ReviewPage({ id }: { id: string }) {
  const [params] = useUrlState();
  const { viewer } = useViewer();
  const { data, error } = usePolledQuery(ReviewQuery, { id });
  const scorecard = data?.scorecard;
  const all = scorecard?.labelChoices ?? [];
  const choices =
    all.find(({ metric }) => metric === params.get("metric")) ??
    all.find(({ metric }) => metric.startsWith("judge:")) ??
    all[0];
  if (scorecard && choices && viewer)
    return (
      <Review
        scorecard={scorecard}
        choices={choices}
        name={viewer.name}
        version={`${data.labelChanges.nodes[0]?.id} ${scorecard.resultCount} ${scorecard.status}`}
      />
    );
  return (
    <Page narrow title="Review">
      <PageHeader title="Review" parent={{ href: "/", label: "Scorecards" }} />
      {error ? (
        <ErrorNotice error={error} retry={refresh} />
      ) : !data || !viewer ? (
        <TableSkeleton />
      ) : scorecard ? (
        <EmptyState
          icon={Tags}
          title="Nothing to calibrate yet"
          action={<ButtonLink href={href("/scorecard", { id })}>Open the scorecard</ButtonLink>}
        >
          Labels are set against a metric that passes or fails, or that picks a label. This
          scorecard has measured none.
        </EmptyState>
      ) : (
        <NoSuchScorecard />
      )}
    </Page>
  );
}

function Review(props: { scorecard: Reviewed; choices: Choices; name: string; version: string }) {
  const { scorecard, choices } = props;
  const [params, setParams] = useUrlState();
  const { canWrite } = useViewer();
  const [importing, setImporting] = useState(false);
  const [imported, setImported] = useState<Imported | null>(null);
  const offered = tabs.filter(({ writes }) => canWrite || !writes);
  const tab =
    offered.find(({ value }) => value === params.get("tab"))?.value ??
    (canWrite ? "label" : "calibration");
  const question = params.get("shared") ? choices.question : choices.ownQuestion;
  const sitting = { scorecard, choices, question, version: props.version };
  const key = `${choices.metric} ${question} ${tab}`;
  return (
    <Page narrow title={`Review ${scorecard.name}`}>
      <PageHeader
        title="Review"
        parent={{ href: href("/scorecard", { id: scorecard.id }), label: scorecard.name }}
        description={`Label outputs without seeing their scores, then see how far the metric agrees.${canWrite ? ` You label as ${props.name}.` : ""}`}
        actions={
          canWrite && (
            <Button icon={FileUp} onClick={() => setImporting(true)}>
              Import labels
            </Button>
          )
        }
      />
      <div className="grid max-w-xl grid-cols-2 gap-2">
        <Field label="Metric">
          <Select
            value={choices.metric}
            onChange={({ target }) => setParams({ metric: target.value, at: null })}
            options={scorecard.labelChoices.map(({ metric }) => metric)}
          />
        </Field>
        <Field label="Question">
          <Select
            value={params.get("shared") ? "true" : ""}
            onChange={({ target }) => setParams({ shared: target.value, at: null })}
          >
            <option value="">This metric's own</option>
            <option value="true">{choices.question}, shared between judges</option>
          </Select>
        </Field>
      </div>
      {imported && <ImportNotice imported={imported} onUndone={() => setImported(null)} />}
      <Tabs
        label="Review"
        value={tab}
        options={offered}
        onChange={(next) =>
          setParams({ tab: next === "label" ? null : next, at: null, after: null })
        }
      >
        {tab === "calibration" ? (
          <CalibrationView key={key} {...sitting} />
        ) : tab === "sample" ? (
          <Sampler key={key} {...sitting} />
        ) : tab === "history" ? (
          <ChangesView dataset={scorecard.plan.dataset.name} />
        ) : (
          <Labeller key={key} {...sitting} />
        )}
      </Tabs>
      {importing && (
        <ImportDialog
          {...sitting}
          onClose={() => setImporting(false)}
          onImported={(answer) => {
            setImported(answer);
            setParams({ tab: "calibration", at: null });
          }}
        />
      )}
    </Page>
  );
}
