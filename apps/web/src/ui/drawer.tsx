import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { useHotkeys } from "../lib/use-hotkeys.ts";
import { IconButton } from "./button.tsx";

/** A panel beside the page, which stays usable. Esc closes it, and focus returns to its opener. */
export function Drawer(props: {
  label: string;
  title: ReactNode;
  /** Opens the item before or after this one. */
  onStep: (by: 1 | -1) => void;
  onClose: () => void;
  children: ReactNode;
}) {
  const noun = props.label.toLowerCase();
  const panel = useRef<HTMLElement>(null);
  useHotkeys({ Escape: props.onClose });
  useEffect(() => {
    const opener = document.activeElement;
    panel.current?.focus({ preventScroll: true });
    return () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);

  return (
    <aside
      ref={panel}
      tabIndex={-1}
      aria-label={props.label}
      data-drawer
      className="fixed top-bar right-0 bottom-0 z-20 flex w-full flex-col overflow-y-auto border-l bg-surface outline-none lg:w-[44vw]"
    >
      <div className="sticky top-0 z-10 flex h-12 shrink-0 items-center gap-1 border-b bg-surface pr-2 pl-4">
        <h2 className="flex min-w-0 flex-1 items-center gap-2 font-semibold">{props.title}</h2>
        <IconButton
          icon={ChevronUp}
          label={`Previous ${noun}`}
          shortcut="k"
          onClick={() => props.onStep(-1)}
        />
        <IconButton
          icon={ChevronDown}
          label={`Next ${noun}`}
          shortcut="j"
          onClick={() => props.onStep(1)}
        />
        <IconButton icon={X} label="Close" shortcut="Esc" onClick={props.onClose} />
      </div>
      <div className="space-y-5 p-4">{props.children}</div>
    </aside>
  );
}
