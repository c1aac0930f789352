// A subgraph that stands for a service of your own. It keeps its releases in memory.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buildSubgraphSchema } from "@apollo/subgraph";
import DataLoader from "dataloader";
import { GraphQLError, parse } from "graphql";
import { createYoga } from "graphql-yoga";
import { ask, listen } from "./http.js";

const typeDefs = parse(readFileSync(new URL("releases.graphql", import.meta.url), "utf8"));

export function startReleases({ scorecastUrl, port = 0 }) {
  const releases = [];
  const visible = ({ workspace }) => releases.filter((release) => release.workspace === workspace);

  const resolvers = {
    Query: { releases: (_root, _args, context) => visible(context) },
    Mutation: {
      releaseCreate(_root, args, { workspace, role }) {
        if (role === "VIEWER") throw new GraphQLError("A viewer's key cannot create a release.");
        releases.unshift({ ...args, workspace });
        return releases[0];
      },
    },
    // A type and an id are all it takes: the gateway fetches the rest from Scorecast.
    Release: {
      scorecard: ({ scorecardId: id }, _args, { existing }) =>
        existing.load({ __typename: "Scorecard", id }),
      approvedBy: ({ judgeVersionId: id }, _args, { existing }) =>
        id && existing.load({ __typename: "JudgeVersion", id }),
    },
    Scorecard: {
      releases: ({ id }, _args, context) =>
        visible(context).filter(({ scorecardId }) => scorecardId === id),
    },
  };

  const yoga = createYoga({
    schema: buildSubgraphSchema({ typeDefs, resolvers }),
    // It has no accounts of its own, so it asks Scorecast whose key this is.
    async context({ request }) {
      const authorization = request.headers.get("authorization") ?? "";
      const { viewer } = await ask(
        scorecastUrl,
        authorization,
        "{ viewer { role workspace { id } } }",
      );
      // A gateway takes a reference as a promise, and reports an error if its entity is gone.
      const existing = new DataLoader(async (refs) => {
        const query =
          "query ($refs: [_Any!]!) { _entities(representations: $refs) { __typename } }";
        const { _entities } = await ask(scorecastUrl, authorization, query, { refs });
        return refs.map((ref, place) => _entities[place] && ref);
      });
      return { workspace: viewer.workspace.id, role: viewer.role, existing };
    },
  });
  return listen(createServer(yoga), port);
}
