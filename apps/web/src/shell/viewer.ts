import { graphql } from "@scorecast/client";
import { useQuery } from "urql";

export const ViewerQuery = graphql(`
  query Viewer {
    viewer { name role operator mode workspace { id defaultJudgeModel } }
  }
`);

/** Who is signed in, and what their role lets the page offer. */
export function useViewer() {
  const [{ data }] = useQuery({ query: ViewerQuery, requestPolicy: "cache-first" });
  const viewer = data?.viewer;
  return {
    viewer,
    canWrite: viewer !== undefined && viewer.role !== "VIEWER",
    isAdmin: viewer?.role === "ADMIN",
  };
}
