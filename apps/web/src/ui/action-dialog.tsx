import { type FormEvent, type ReactNode, useId } from "react";
import { ignoreEnter } from "../lib/ignore-enter.ts";
import { type Mutate, useAction } from "../lib/use-action.ts";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";
import { ErrorNotice } from "./notice.tsx";
import { Refused } from "./refused.tsx";

/** A dialog that does one thing. It closes when that succeeds, and else says why until it is edited. */
export function ActionDialog(props: {
  title: string;
  description: ReactNode;
  submit: string;
  danger?: boolean;
  wide?: boolean;
  disabled?: boolean;
  /** Enter in a field does not send it. */
  byButton?: boolean;
  /** Why it cannot be done as things stand. Shown in place of a failure; `forget` clears that. */
  obstacle?: (forget: () => void) => ReactNode;
  action: (mutate: Mutate) => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}) {
  const form = useId();
  const { run, busy, error, reset } = useAction();
  const obstacle = !busy && props.obstacle?.(reset);
  const submit = (event: FormEvent) => {
    event.preventDefault();
    run((mutate) => props.action(mutate).then(props.onClose));
  };
  return (
    <Refused error={obstacle ? null : error}>
      <Dialog
        title={props.title}
        description={props.description}
        wide={props.wide}
        onClose={props.onClose}
        footer={
          <>
            <div className="w-full empty:hidden">{obstacle || <ErrorNotice error={error} />}</div>
            <Button onClick={props.onClose}>Back</Button>
            <Button
              type="submit"
              form={form}
              busy={busy}
              disabled={props.disabled || Boolean(obstacle)}
              variant={props.danger ? "danger" : "primary"}
            >
              {props.submit}
            </Button>
          </>
        }
      >
        <form
          id={form}
          onSubmit={submit}
          onKeyDown={props.byButton ? ignoreEnter : undefined}
          onChange={reset}
          onClickCapture={({ target }) => (target as Element).closest("button") && reset()}
          className="space-y-4"
        >
          {props.children}
        </form>
      </Dialog>
    </Refused>
  );
}
