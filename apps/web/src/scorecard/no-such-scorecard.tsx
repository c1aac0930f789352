import { SearchX } from "lucide-react";
import { ButtonLink, EmptyState } from "../ui/index.ts";

export function NoSuchScorecard() {
  return (
    <EmptyState
      icon={SearchX}
      title="There is no such scorecard"
      action={<ButtonLink href="/">See all scorecards</ButtonLink>}
    >
      It was deleted, or it belongs to another workspace.
    </EmptyState>
  );
}
