import { FileUp, Tags } from "lucide-react";
import { useState } from "react";
import { useQuery } from "urql";
import { countOf } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import { useDebounced } from "../lib/use-debounced.ts";
import { href, useUrlState } from "../lib/use-url-state.ts";
import { NoSuchScorecard } from "../scorecard/no-such-scorecard.tsx";
import { useViewer } from "../shell/viewer.tsx";
import {
  Button,
  ButtonLink,
  EmptyState,
  ErrorNotice,
  Field,
  Input,
  Notice,
  Page,
  PageHeader,
  Select,
  TableSkeleton,
  Tabs,
} from "../ui/index.ts";
import { CalibrationView } from "./calibration-view.tsx";
import { ImportDialog, type Imported } from "./import-dialog.tsx";
import { Labeller } from "./labeller.tsx";
import { type Choices, type Reviewed, ReviewQuery } from "./review.ts";

const tabs = [
  { value: "label", label: "Label" },
  { value: "calibration", label: "Calibration" },
] as const;

export function ReviewPage({ id }: { id: string }) {
  const [params] = useUrlState();
  const { viewer } = useViewer();
  const [{ data, error }] = useQuery({ query: ReviewQuery, variables: { id } });
  const scorecard = data?.scorecard;
  const all = scorecard?.labelChoices ?? [];
  const choices =
    all.find(({ metric }) => metric === params.get("metric")) ??
    all.find(({ metric }) => metric.startsWith("judge:")) ??
    all[0];
  if (scorecard && choices && viewer)
    return <Review scorecard={scorecard} choices={choices} keyName={viewer.name} />;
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

function Review(props: { scorecard: Reviewed; choices: Choices; keyName: string }) {
  const { scorecard, choices } = props;
  const [params, setParams] = useUrlState();
  const { canWrite } = useViewer();
  // Kept out of the address, so that a shared link does not label in the sender's name.
  const [name, setName] = useState(() => localStorage.getItem("author") ?? "");
  const author = useDebounced(name.trim(), 200) || props.keyName;
  const [importing, setImporting] = useState(false);
  const [imports, setImports] = useState<Imported[]>([]);
  const imported = imports.at(-1);
  const tab = !canWrite || params.get("tab") === "calibration" ? "calibration" : "label";
  const sitting = { scorecard, choices, author };
  const key = `${choices.metric} ${author} ${imports.length}`;
  return (
    <Page narrow title={`Review ${scorecard.name}`}>
      <PageHeader
        title="Review"
        parent={{ href: href("/scorecard", { id: scorecard.id }), label: scorecard.name }}
        description="Label outputs without seeing their scores, then see how far the metric agrees."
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
          >
            {scorecard.labelChoices.map(({ metric }) => (
              <option key={metric}>{metric}</option>
            ))}
          </Select>
        </Field>
        {canWrite && (
          <Field label="Your name">
            <Input
              value={name}
              maxLength={100}
              placeholder={props.keyName}
              onChange={({ target }) => {
                setName(target.value);
                localStorage.setItem("author", target.value);
              }}
            />
          </Field>
        )}
      </div>
      {imported && (
        <Notice
          tone={imported.warnings.length > 0 ? "warn" : "pass"}
          title={`Imported ${countOf(imported.count, "label")}`}
        >
          {imported.warnings.join("\n")}
        </Notice>
      )}
      <Tabs
        label="Review"
        value={tab}
        options={canWrite ? tabs : tabs.slice(1)}
        onChange={(next) => setParams({ tab: next === "label" ? null : next })}
      >
        {tab === "label" ? (
          <Labeller key={key} {...sitting} />
        ) : (
          <CalibrationView key={key} {...sitting} />
        )}
      </Tabs>
      {importing && (
        <ImportDialog
          {...sitting}
          onClose={() => setImporting(false)}
          onImported={(answer) => {
            setImports([...imports, answer]);
            setParams({ tab: "calibration", at: null });
          }}
        />
      )}
    </Page>
  );
}
