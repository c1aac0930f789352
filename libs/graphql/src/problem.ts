import type { ObjectRef, UnionRef } from "@pothos/core";
import type {
  EntryNotFound,
  InvalidSpec,
  Problem,
  SpecIssue,
  TagConflict,
  VersionConflict,
} from "@scorecast/core";
import { builder, type Types } from "./builder.ts";
import { Failure } from "./plugins/problems-plugin.ts";

export const SpecIssueRef = builder.objectRef<SpecIssue>("SpecIssue").implement({
  fields: (t) => ({ path: t.exposeString("path"), message: t.exposeString("message") }),
});

const ProblemRef = builder.interfaceRef<Failure>("ScorecastProblem").implement({
  description: "An expected failure. Every failure member of a result union implements it.",
  resolveType: ({ problem }) => problem.kind,
  fields: (t) => ({ message: t.string({ resolve: ({ problem }) => problem.message }) }),
});

const problemRef = <P extends Problem>(name: P["kind"]) => builder.objectRef<Failure<P>>(name);
const interfaces = [ProblemRef];

const problemRefs = {
  InvalidSpec: problemRef<InvalidSpec>("InvalidSpec").implement({
    interfaces,
    fields: (t) => ({
      issues: t.field({ type: [SpecIssueRef], resolve: ({ problem }) => problem.issues }),
    }),
  }),
  EntryNotFound: problemRef<EntryNotFound>("EntryNotFound").implement({
    interfaces,
    fields: (t) => ({
      path: t.string({
        description: "Where the input named it; may be empty.",
        resolve: ({ problem }) => problem.path,
      }),
    }),
  }),
  VersionConflict: problemRef<VersionConflict>("VersionConflict").implement({
    interfaces,
    fields: (t) => ({ path: t.string({ resolve: ({ problem }) => problem.path }) }),
  }),
  TagConflict: problemRef<TagConflict>("TagConflict").implement({
    interfaces,
    fields: (t) => ({
      currentVersion: t.string({
        nullable: true,
        description: "Null when the tag is on no version.",
        resolve: ({ problem }) => problem.currentVersion,
      }),
    }),
  }),
  InvalidState: problemRef("InvalidState").implement({ interfaces }),
};

/** A result union. Its resolver returns the success and simply throws any of `problems`. */
export function resultOf<Resolve, Shape>(
  name: string,
  success: ObjectRef<Types, Resolve, Shape>,
  problems: (keyof typeof problemRefs)[],
): UnionRef<Types, Shape> {
  return builder.unionType(name, {
    types: [success, ...problems.map((kind) => problemRefs[kind])] as ObjectRef<Types, unknown>[],
    extensions: { problems },
    resolveType: (value) => (value instanceof Failure ? value.problem.kind : success.name),
  }) as UnionRef<Types, Shape>;
}
