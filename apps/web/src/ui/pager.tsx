import { useUrlState } from "../lib/use-url-state.ts";
import { Button } from "./button.tsx";

/** Pages a list by the cursor `after` in the address, and goes back up to the list's start. */
export function Pager(props: {
  page?: { hasNextPage: boolean; hasPreviousPage?: boolean; endCursor: string | null };
  busy?: boolean;
  onTurn?: () => void;
}) {
  const { page, onTurn = () => window.scrollTo({ top: 0 }) } = props;
  const [params, setParams] = useUrlState();
  const after = params.get("after") ?? page?.hasPreviousPage;
  if (!after && !page?.hasNextPage) return null;
  const turnTo = (cursor?: string | null) => {
    setParams({ after: cursor }, { push: true });
    onTurn();
  };
  return (
    <div className="flex justify-end gap-2">
      <Button disabled={!after} onClick={() => turnTo(null)}>
        First page
      </Button>
      <Button disabled={props.busy || !page?.hasNextPage} onClick={() => turnTo(page?.endCursor)}>
        Next page
      </Button>
    </div>
  );
}
