import { composeServices } from "@theguild/federation-composition";
import { buildSchema, findBreakingChanges, parse } from "graphql";

// Someone else's subgraph: it refers to each of our entities, extends one, and has a PageInfo too.
const neighbour = `
  extend schema @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key", "@shareable"])
  type Query { releases: [Release!]! releasePage: PageInfo! }
  type Release {
    scorecard: Scorecard
    worstCase: CaseResult
    dataset: DatasetVersion
    rubric: RubricVersion
    judge: JudgeVersion
    model: ModelVersion
    harness: HarnessVersion
    trace: StoredTrace
  }
  type Scorecard @key(fields: "id") { id: ID! releases: [Release!]! }
  ${[
    "CaseResult",
    "DatasetVersion",
    "RubricVersion",
    "JudgeVersion",
    "ModelVersion",
    "HarnessVersion",
    "StoredTrace",
  ]
    .map((name) => `type ${name} @key(fields: "id", resolvable: false) { id: ID! }`)
    .join("\n")}
  type PageInfo @shareable {
    hasNextPage: Boolean!
    hasPreviousPage: Boolean!
    startCursor: String
    endCursor: String
  }`;

export function compositionFaults(sdl: string): string[] {
  const { errors = [] } = composeServices([
    { name: "scorecast", typeDefs: parse(sdl) },
    { name: "neighbour", typeDefs: parse(neighbour) },
  ]);
  return errors.map(({ message }) => `It does not compose: ${message}`);
}

export function breakingChanges(releasedSdl: string, sdl: string): string[] {
  // Federation's directives are linked, not declared.
  const build = (text: string) => buildSchema(text, { assumeValidSDL: true });
  return findBreakingChanges(build(releasedSdl), build(sdl)).map(
    ({ description }) => `It breaks clients of the released schema: ${description}`,
  );
}
