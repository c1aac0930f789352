import { graphql, type ResultOf } from "@scorecast/client";
import { createContext, type ReactNode, use } from "react";
import { useQuery } from "urql";

const ViewerQuery = graphql(`
  query Viewer {
    viewer { kind name role operator mode singleSignOn workspaces workspace { id defaultJudgeModel } }
  }
`);

const Viewer = createContext<ResultOf<typeof ViewerQuery>["viewer"] | undefined>(undefined);

export function ViewerProvider({ children }: { children: ReactNode }) {
  const [{ data }] = useQuery({ query: ViewerQuery });
  return <Viewer value={data?.viewer}>{children}</Viewer>;
}

/** Who is signed in, and what their role lets the page offer. */
export function useViewer() {
  const viewer = use(Viewer);
  return {
    viewer,
    canWrite: viewer !== undefined && viewer.role !== "VIEWER",
    isAdmin: viewer?.role === "ADMIN",
  };
}
