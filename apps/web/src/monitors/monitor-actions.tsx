import { graphql, ProblemFields, unwrap } from "@scorecast/client";
import { Pause, Pencil, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { inPageWords } from "../lib/page-words.ts";
import { registryHref } from "../registry/kinds.ts";
import { VersionSelect } from "../registry/version-select.tsx";
import { ActionDialog, Button, ButtonLink, Dialog, Notice } from "../ui/index.ts";
import type { Monitor } from "./use-monitor.ts";

const Start = graphql(
  `mutation MonitorStart($ref: String!) {
    monitorStart(ref: $ref) { __typename ... on MonitorStarted { warnings } ...ProblemFields }
  }`,
  [ProblemFields],
);
const Stop = graphql(
  `mutation MonitorStop($id: ID!) { monitorStop(id: $id) { __typename ...ProblemFields } }`,
  [ProblemFields],
);
const Clear = graphql(
  `mutation MonitorClear($id: ID!) { monitorClear(id: $id) { __typename ...ProblemFields } }`,
  [ProblemFields],
);

export function MonitorActions({ monitor }: { monitor: Monitor }) {
  const { id, started, latestVersion } = monitor;
  const [open, setOpen] = useState<"start" | "stop" | "clear">();
  const [warnings, setWarnings] = useState<string[]>([]);
  const close = () => setOpen(undefined);
  return (
    <>
      {latestVersion && (
        <ButtonLink
          icon={Pencil}
          href={registryHref("monitor", { name: id, version: latestVersion, mode: "edit" })}
        >
          Edit
        </ButtonLink>
      )}
      {started && (
        <Button icon={Pause} onClick={() => setOpen("stop")}>
          Stop
        </Button>
      )}
      {!started && monitor.cursor !== "0" && (
        <Button icon={Trash2} onClick={() => setOpen("clear")}>
          Clear
        </Button>
      )}
      <Button
        variant={started ? "secondary" : "primary"}
        icon={Play}
        onClick={() => setOpen("start")}
      >
        {started ? "Update versions" : "Start"}
      </Button>
      {open === "start" && (
        <StartDialog monitor={monitor} onClose={close} onWarnings={setWarnings} />
      )}
      {open === "stop" && (
        <ActionDialog
          title={`Stop ${id}?`}
          description="It scores no more traces and raises no alerts. Its figures stay."
          submit="Stop it"
          action={async (mutate) => unwrap((await mutate(Stop, { id })).monitorStop, "Monitor")}
          onClose={close}
        />
      )}
      {open === "clear" && (
        <ActionDialog
          title={`Clear ${id}?`}
          description="Its figures, alerts and scores are deleted for good. The traces and its definition stay."
          submit="Clear it"
          danger
          action={async (mutate) =>
            unwrap((await mutate(Clear, { id })).monitorClear, "MonitorCleared")
          }
          onClose={close}
        />
      )}
      {!open && warnings.length > 0 && (
        <Dialog
          title="Started, with warnings"
          description="These bear on what it measures."
          onClose={() => setWarnings([])}
          footer={<Button onClick={() => setWarnings([])}>Done</Button>}
        >
          <Notice tone="warn">{inPageWords(warnings.join("\n"))}</Notice>
        </Dialog>
      )}
    </>
  );
}

function StartDialog(props: {
  monitor: Monitor;
  onClose(): void;
  onWarnings(warnings: string[]): void;
}) {
  const { id, started } = props.monitor;
  const [ref, setRef] = useState(props.monitor.ref);
  return (
    <ActionDialog
      title={`${started ? "Update" : "Start"} ${id}`}
      description="It scores the traces that arrive from now on, with the versions that its refs lead to now. Only what is named by a tag changes after that."
      submit={started ? "Update it" : "Start it"}
      action={async (mutate) =>
        props.onWarnings(
          unwrap((await mutate(Start, { ref })).monitorStart, "MonitorStarted").warnings,
        )
      }
      onClose={props.onClose}
    >
      <VersionSelect kind="MONITOR" value={ref} onChange={setRef} />
    </ActionDialog>
  );
}
