import { ListPlus, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { formatCount } from "../lib/format.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import { Button, IconButton } from "../ui/index.ts";
import { type Added, DeleteDialog, ImportDialog } from "./trace-dialogs.tsx";
import type { TraceFilter } from "./trace-view.ts";

/** What a member can do with the selected traces, or else with all that meet the filter. */
export function TraceActions(props: {
  selected: string[];
  onClear: () => void;
  /** Left out while nothing is filtered, or nothing matches. */
  filter: TraceFilter | undefined;
  onAdded: (added: Added) => void;
}) {
  const { selected, filter, onClear } = props;
  const [params, setParams] = useUrlState();
  const [chosen, setChosen] = useState<"score" | "add" | "delete" | null>(null);
  const dialog = chosen ?? (params.has("add") ? "add" : null);
  const some = selected.length > 0;
  const picked = some ? { traceIds: selected } : filter && { filter };
  const close = () => {
    setChosen(null);
    if (params.has("add")) setParams({ add: null });
  };
  return (
    <div className="ml-auto flex min-h-8 flex-wrap items-center gap-2">
      <span role="status" className="text-muted text-xs">
        {some
          ? `${formatCount(selected.length)} selected`
          : !filter && "Select traces to score or keep"}
      </span>
      {some && (
        <>
          <Button variant="ghost" onClick={onClear}>
            Clear
          </Button>
          <IconButton icon={Trash2} label="Delete selected" onClick={() => setChosen("delete")} />
        </>
      )}
      {picked && (
        <>
          <Button icon={ListPlus} onClick={() => setChosen("add")}>
            {some ? "Add to dataset" : "Add all to dataset"}
          </Button>
          <Button
            variant={some ? "primary" : "secondary"}
            icon={Play}
            onClick={() => setChosen("score")}
          >
            {some ? "Score" : "Score all"}
          </Button>
        </>
      )}
      {picked && (dialog === "score" || dialog === "add") && (
        <ImportDialog
          picked={picked}
          score={dialog === "score"}
          onClose={close}
          onAdded={(added) => {
            props.onAdded(added);
            onClear();
          }}
        />
      )}
      {dialog === "delete" && (
        <DeleteDialog
          ids={selected}
          onClose={close}
          onDeleted={() => {
            if (selected.includes(params.get("trace") ?? "")) setParams({ trace: null });
            onClear();
          }}
        />
      )}
    </div>
  );
}
