import { graphql, type ResultOf } from "@scorecast/client";
import { useQuery } from "urql";
import { countOf } from "../../lib/format.ts";
import type { Entry } from "../entry/use-entry.ts";

const Protections = graphql(`
  query TagProtections($name: String!) {
    registryEntry(kind: JUDGE, name: $name) {
      protections { tag dataset minKappa minLabels criterion }
    }
  }
`);
export type Protection = NonNullable<
  ResultOf<typeof Protections>["registryEntry"]
>["protections"][number];

/** Only a judge's tags can be protected. */
export function useProtections({ kind, name }: Entry) {
  const [{ data, error }] = useQuery({
    query: Protections,
    variables: { name },
    pause: kind !== "judge",
  });
  return { protections: data?.registryEntry?.protections ?? [], error };
}

export const describeProtection = ({ minKappa, minLabels, dataset, criterion }: Protection) =>
  `a kappa of ${minKappa} or more${criterion ? ` for ${criterion}` : ""}, on at least ${countOf(minLabels, "label")} of ${dataset}`;
