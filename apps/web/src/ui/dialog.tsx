import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { createContext, type ReactNode, use, useState } from "react";

/** True while the sign-in form stands in front of the page. Its dialogs wait until that has gone. */
export const Covered = createContext(false);

/** Never a button: the first one may remove something, and Enter would press it. */
function focusFirstField(event: Event) {
  event.preventDefault();
  const dialog = event.target as HTMLElement;
  (dialog.querySelector<HTMLElement>("input, select, textarea") ?? dialog).focus();
}

/** A modal dialog. It is open while it is rendered. */
export function Dialog(props: {
  title: ReactNode;
  description?: ReactNode;
  onClose: () => void;
  footer?: ReactNode;
  wide?: boolean;
  /** It shows something once, so a stray click or Esc does not close it. */
  insistent?: boolean;
  children?: ReactNode;
}) {
  const [opener] = useState(() => document.activeElement);
  const stay = (event: Event) => props.insistent && event.preventDefault();
  if (use(Covered)) return null;
  return (
    <Radix.Root open onOpenChange={props.onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          {...(props.description ? {} : { "aria-describedby": undefined })}
          onInteractOutside={stay}
          onEscapeKeyDown={stay}
          onOpenAutoFocus={focusFirstField}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          className={clsx(
            "fixed inset-x-3 top-[8dvh] z-40 mx-auto flex max-h-[84dvh] flex-col rounded-xl border bg-surface shadow-float outline-none",
            props.wide ? "max-w-3xl" : "max-w-md",
          )}
        >
          <div className="space-y-1 px-5 pt-4 pr-12">
            <Radix.Title className="wrap-anywhere font-semibold text-base">
              {props.title}
            </Radix.Title>
            {props.description && (
              <Radix.Description className="text-muted">{props.description}</Radix.Description>
            )}
          </div>
          <div className="min-h-0 space-y-4 overflow-y-auto px-5 py-4 empty:py-2">
            {props.children}
          </div>
          {props.footer && (
            <div className="flex flex-wrap justify-end gap-2 border-t px-5 py-3">
              {props.footer}
            </div>
          )}
          <Radix.Close
            aria-label="Close"
            className="absolute top-3 right-3 grid size-8 place-items-center rounded-md text-muted hover:bg-subtle"
          >
            <X />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
