import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";

/** A line that opens. Its content is not rendered until then. `opens` opens it as it turns true. */
export function Disclosure(props: { summary: ReactNode; opens?: boolean; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  useEffect(() => void (props.opens && setOpen(true)), [props.opens]);
  return (
    <div className="min-w-0">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex min-h-6 w-full items-center gap-1 text-left text-muted text-xs hover:text-ink"
      >
        <ChevronRight className={open ? "rotate-90" : undefined} />
        {props.summary}
      </button>
      {open && <div className="space-y-2 pt-1.5">{props.children}</div>}
    </div>
  );
}
