import type { ReactNode } from "react";
import { Button, ButtonLink, ErrorNotice } from "../../ui/index.ts";
import type { Target } from "./use-register.ts";

/** The foot of an editor's form, which stays in view. */
export function SaveBar(props: {
  target: Target;
  back: string;
  busy: boolean;
  disabled?: boolean;
  /** Why the last save failed. */
  error?: Error | null;
  /** What must be settled before a save. */
  obstacle?: ReactNode;
  onCancel?: () => void;
  children?: ReactNode;
}) {
  const { kind, mode } = props.target;
  return (
    <div className="sticky bottom-0 z-10 flex flex-wrap items-center justify-end gap-2 rounded-b-lg border-t bg-surface px-4 py-3">
      <div className="max-h-[45dvh] w-full overflow-y-auto empty:hidden">
        {props.obstacle || <ErrorNotice error={props.error} />}
      </div>
      <div role="status" className="flex flex-1 items-center gap-1.5 text-muted text-xs">
        {props.error || props.obstacle ? "Not saved" : props.children}
      </div>
      <ButtonLink href={props.back} onClick={props.onCancel}>
        Cancel
      </ButtonLink>
      <Button
        type="submit"
        variant="primary"
        busy={props.busy}
        disabled={props.disabled || Boolean(props.obstacle)}
      >
        {mode === "edit" ? "Save new version" : `Save ${kind}`}
      </Button>
    </div>
  );
}
