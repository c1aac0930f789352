import { Tag } from "lucide-react";
import { Badge, EmptyNote, PlainTable, Td, TimeAgo, Tr } from "../../ui/index.ts";
import type { Entry } from "../entry/use-entry.ts";

function describe({ from, to }: Entry["tagHistory"][number]): string {
  if (!from) return `Added to ${to}`;
  return to ? `Moved from ${from} to ${to}` : `Removed from ${from}`;
}

export function TagHistory({ entry }: { entry: Entry }) {
  if (entry.tagHistory.length === 0) {
    return (
      <EmptyNote>
        No tag has been set yet. A tag such as production points at one version, and runs ask for it
        as {entry.name}@production.
      </EmptyNote>
    );
  }
  const changes = entry.tagHistory.map((change, place) => ({ ...change, place }));
  return (
    <PlainTable label="Tag history" columns={["Tag", "Change", "By", ">When"]}>
      {changes.map((change) => (
        <Tr key={change.place}>
          <Td>
            <Badge tone="accent" icon={Tag}>
              {change.tag}
            </Badge>
          </Td>
          <Td className="tabular-nums">{describe(change)}</Td>
          <Td className="max-w-48 truncate @max-xl:max-w-20 text-muted">{change.by}</Td>
          <Td numeric className="text-muted">
            <TimeAgo at={change.at} />
          </Td>
        </Tr>
      ))}
    </PlainTable>
  );
}
