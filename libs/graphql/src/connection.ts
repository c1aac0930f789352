import type { ArgBuilder, InterfaceRef, ObjectRef } from "@pothos/core";
import { limits } from "@scorecast/core";
import type { Page, PageInfo } from "@scorecast/engine";
import { builder, type Types } from "./builder.ts";

const PageInfoRef = builder.objectRef<PageInfo>("PageInfo").implement({
  shareable: true,
  fields: (t) => ({
    hasNextPage: t.exposeBoolean("hasNextPage"),
    hasPreviousPage: t.exposeBoolean("hasPreviousPage"),
    startCursor: t.exposeString("startCursor", { nullable: true }),
    endCursor: t.exposeString("endCursor", { nullable: true }),
  }),
});

/** The type `<Node>Connection`, for what the engine's `paginate` answers. */
export function connectionOf<Resolve, Shape>(
  node: ObjectRef<Types, Resolve, Shape> | InterfaceRef<Types, Resolve, Shape>,
) {
  return builder.objectRef<Page<Shape>>(`${node.name}Connection`).implement({
    fields: (t) => ({
      nodes: t.field({ type: [node as ObjectRef<Types, unknown>], resolve: ({ nodes }) => nodes }),
      pageInfo: t.expose("pageInfo", { type: PageInfoRef }),
    }),
  });
}

export function pageArgs(arg: ArgBuilder<Types>) {
  return {
    first: arg.int({ description: `At most ${limits.pageRows}.` }),
    after: arg.string(),
  };
}
