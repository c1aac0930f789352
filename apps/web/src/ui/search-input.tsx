import clsx from "clsx";
import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { Input } from "./field.tsx";

/** Reports its text once typing pauses. */
export function SearchInput(props: {
  label: string;
  value: string;
  onChange: (value: string) => void;
  className?: string;
}) {
  const [draft, setDraft] = useState<string | null>(null);
  const report = useEffectEvent(props.onChange);
  if (draft === props.value) setDraft(null);

  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => report(draft), 200);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <div className={clsx("relative min-w-0", props.className)}>
      <Search className="pointer-events-none absolute top-2.25 left-2.5 text-muted" />
      <Input
        type="search"
        aria-label={props.label}
        placeholder={props.label}
        className="pl-8"
        value={draft ?? props.value}
        onChange={(event) => setDraft(event.target.value)}
      />
    </div>
  );
}
