import { type FormEvent, type ReactNode, useId } from "react";
import type { Mutate, useAction } from "../../lib/use-action.ts";
import { Button, Dialog, ErrorNotice } from "../../ui/index.ts";
import { refreshRegistry } from "../use-registry-query.ts";

/** Changes a tag, unless someone else got there first. */
export function TagDialog(props: {
  title: string;
  description: string;
  submit: string;
  danger?: boolean;
  wide?: boolean;
  disabled?: boolean;
  conflict: ReactNode;
  request: ReturnType<typeof useAction>;
  action: (mutate: Mutate) => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}) {
  const form = useId();
  const { run, busy, error } = props.request;
  const conflict = !busy && props.conflict;
  const submit = (event: FormEvent) => {
    event.preventDefault();
    // After a refusal too: what is read then says who moved the tag.
    run((mutate) => props.action(mutate).then(props.onClose).finally(refreshRegistry));
  };
  return (
    <Dialog
      title={props.title}
      description={props.description}
      wide={props.wide}
      onClose={props.onClose}
      footer={
        <>
          {(conflict || error) && (
            <div className="w-full">{conflict || <ErrorNotice error={error} />}</div>
          )}
          <Button onClick={props.onClose}>Back</Button>
          <Button
            type="submit"
            form={form}
            busy={busy}
            disabled={props.disabled || Boolean(conflict)}
            variant={props.danger ? "danger" : "primary"}
          >
            {props.submit}
          </Button>
        </>
      }
    >
      <form id={form} onSubmit={submit} className="space-y-4">
        {props.children}
      </form>
    </Dialog>
  );
}
