import { unwrap } from "@scorecast/client";
import { Pause, Resume } from "@scorecast/client/operations/scorecards";
import { hasEnded, isRetryable } from "@scorecast/core";
import {
  Ban,
  ClipboardCheck,
  Columns3,
  Download,
  Ellipsis,
  GitCompareArrows,
  Pause as PauseIcon,
  Play,
  RefreshCw,
  RotateCcw,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import { gridHref } from "../lib/grid-href.ts";
import { useAction } from "../lib/use-action.ts";
import { href } from "../lib/use-url-state.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  Button,
  ButtonLink,
  Dialog,
  ErrorNotice,
  IconButton,
  Menu,
  MenuItem,
} from "../ui/index.ts";
import type { Scorecard } from "./live-scorecard.ts";
import {
  CancelDialog,
  DeleteDialog,
  RescoreDialog,
  ResumeDialog,
  RetryDialog,
} from "./scorecard-dialogs.tsx";

const dialogs = {
  cancel: CancelDialog,
  delete: DeleteDialog,
  rescore: RescoreDialog,
  resume: ResumeDialog,
  retry: RetryDialog,
};

/** Beside an open case there is room for the icons alone. */
const Label = ({ children }: { children: string }) => (
  <span className="lg:@max-4xl:sr-only">{children}</span>
);

export function ScorecardActions({ scorecard }: { scorecard: Scorecard }) {
  const { id, status, progress, causes } = scorecard;
  const { canWrite } = useViewer();
  const [open, setOpen] = useState<keyof typeof dialogs | null>(null);
  const { run, busy, error, reset } = useAction();
  const OpenDialog = open && dialogs[open];
  const ended = hasEnded(scorecard);
  const unmeasured = progress.settled < progress.total || causes.some(isRetryable);
  const retry = scorecard.stoppedEarly ? "Run the rest" : "Retry";
  const exportAs = (format: string) => href(`/api/scorecards/${id}/cases`, { format });

  const pause = () =>
    run(async (mutate) => unwrap((await mutate(Pause, { id })).result, "Scorecard"));
  const resume = () =>
    scorecard.budgetUsd === null
      ? run(async (mutate) => unwrap((await mutate(Resume, { id })).result, "Scorecard"))
      : setOpen("resume");

  return (
    <>
      {canWrite && !ended && (
        <>
          {status === "PAUSED" ? (
            <Button title="Resume" variant="primary" icon={Play} busy={busy} onClick={resume}>
              <Label>Resume</Label>
            </Button>
          ) : (
            <Button title="Pause" icon={PauseIcon} busy={busy} onClick={pause}>
              <Label>Pause</Label>
            </Button>
          )}
          <Button title="Cancel" icon={Ban} onClick={() => setOpen("cancel")}>
            <Label>Cancel</Label>
          </Button>
        </>
      )}
      {canWrite && ended && (
        <>
          {unmeasured && (
            <Button title={retry} icon={RotateCcw} onClick={() => setOpen("retry")}>
              <Label>{retry}</Label>
            </Button>
          )}
          <Button title="Re-score" icon={RefreshCw} onClick={() => setOpen("rescore")}>
            <Label>Re-score</Label>
          </Button>
        </>
      )}
      <ButtonLink
        title="Compare"
        icon={GitCompareArrows}
        href={href("/compare", { candidate: id })}
      >
        <Label>Compare</Label>
      </ButtonLink>
      <ButtonLink
        title="Grid: other runs and other prompts beside this one"
        icon={Columns3}
        href={gridHref([id])}
      >
        <Label>Grid</Label>
      </ButtonLink>
      <ButtonLink title="Review" icon={ClipboardCheck} href={href("/review", { id })}>
        <Label>Review</Label>
      </ButtonLink>
      <Menu trigger={<IconButton variant="secondary" icon={Ellipsis} label="Export and more" />}>
        <MenuItem icon={Download} download={exportAs("csv")}>
          Export as CSV
        </MenuItem>
        <MenuItem icon={Download} download={exportAs("jsonl")}>
          Export as JSON Lines
        </MenuItem>
        {canWrite && ended && (
          <MenuItem danger icon={Trash2} onSelect={() => setOpen("delete")}>
            Delete
          </MenuItem>
        )}
      </Menu>
      {OpenDialog && <OpenDialog scorecard={scorecard} onClose={() => setOpen(null)} />}
      {error && (
        <Dialog title="The run was not changed" onClose={reset}>
          <ErrorNotice error={error} />
        </Dialog>
      )}
    </>
  );
}
