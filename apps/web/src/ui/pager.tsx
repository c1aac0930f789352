import { useUrlState } from "../lib/use-url-state.ts";
import { Button } from "./button.tsx";

/** Pages a list by the cursor `after` in the address. */
export function Pager({ page }: { page?: { hasNextPage: boolean; endCursor: string | null } }) {
  const [params, setParams] = useUrlState();
  const after = params.get("after");
  if (!after && !page?.hasNextPage) return null;
  return (
    <div className="flex justify-end gap-2">
      <Button disabled={!after} onClick={() => setParams({ after: null }, { push: true })}>
        First page
      </Button>
      <Button
        disabled={!page?.hasNextPage}
        onClick={() => setParams({ after: page?.endCursor }, { push: true })}
      >
        Next page
      </Button>
    </div>
  );
}
