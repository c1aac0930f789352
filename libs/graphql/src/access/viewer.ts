import {
  type Actor,
  createSignInToken,
  getWorkspace,
  reachableWorkspaces,
} from "@scorecast/engine";
import { builder } from "../builder.ts";
import { WorkspaceRoleRef } from "./api-key.ts";
import { WorkspaceRef } from "./workspace.ts";

const Mode = builder.enumType("ScorecastMode", {
  values: { PERSONAL: { value: "personal" }, SHARED: { value: "shared" } } as const,
});

const ActorKindRef = builder.enumType("ActorKind", {
  values: {
    PERSON: { value: "person" },
    KEY: { value: "key" },
    OPERATOR: { value: "operator" },
  } as const,
});

const Viewer = builder.objectRef<Actor>("Viewer").implement({
  fields: (t) => ({
    kind: t.expose("kind", { type: ActorKindRef }),
    name: t.exposeString("name"),
    role: t.expose("role", { type: WorkspaceRoleRef }),
    operator: t.boolean({ resolve: ({ kind }) => kind === "operator" }),
    workspace: t.field({
      type: WorkspaceRef,
      resolve: (actor, _, { engine }) => getWorkspace(engine, actor),
    }),
    workspaces: t.idList({
      description: "Those that a browser's session may switch to, this one included.",
      resolve: (actor, _, { engine }) => reachableWorkspaces(engine, actor),
    }),
    singleSignOn: t.boolean({
      description: "Whether the server lets members in through an OpenID provider.",
      resolve: (_, __, { engine }) => engine.config.singleSignOn ?? false,
    }),
    mode: t.field({ type: Mode, resolve: (_, __, { engine }) => engine.config.mode }),
  }),
});

builder.queryField("viewer", (t) =>
  t.field({ type: Viewer, role: "viewer", resolve: (_, __, { actor }) => actor }),
);

builder.mutationField("signInTokenCreate", (t) =>
  t.string({
    role: "viewer",
    description: "A short-lived token for a sign-in link: /scorecard?id=…&token=…",
    resolve: (_, __, { engine, actor }) => createSignInToken(engine, actor),
  }),
);
