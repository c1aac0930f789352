import { graphql, ProblemFields, unwrap } from "@scorecast/client";
import { ActionDialog, Notice } from "../../ui/index.ts";
import { kinds } from "../kinds.ts";
import type { Entry, Version } from "./use-entry.ts";
import { useUsage } from "./used-by.tsx";

const DeleteVersion = graphql(
  `mutation DeleteVersion($kind: RegistryKind!, $ref: String!) {
    registryVersionDelete(kind: $kind, ref: $ref) { __typename ...ProblemFields }
  }`,
  [ProblemFields],
);

export function DeleteVersionDialog(props: {
  entry: Entry;
  version: Version;
  onClose: () => void;
}) {
  const { entry, version } = props;
  const ref = `${entry.name}@${version.version}`;
  const { usage } = useUsage(entry, version);
  const users = [
    ...(usage?.usedBy ?? []).map(
      (user) => `${user.kind.toLowerCase()} ${user.name}@${user.version}`,
    ),
    ...(usage?.isDefaultJudgeModel ? ["the workspace's default judge model"] : []),
  ];
  return (
    <ActionDialog
      danger
      title={`Delete ${ref}?`}
      description="New runs can no longer use it, and its number is never used again. Scorecards that used it still show it."
      submit="Delete version"
      onClose={props.onClose}
      action={async (mutate) => {
        const result = await mutate(DeleteVersion, { kind: kinds[entry.kind].api, ref });
        unwrap(result.registryVersionDelete, "RegistryVersionDeleted");
      }}
    >
      {version.tags.length > 0 && (
        <Notice tone="warn" title="Its tags go with it">
          {version.tags.join(", ")}
        </Notice>
      )}
      {users.length > 0 && (
        <Notice tone="warn" title="These refer to it">
          {users.join(", ")}
        </Notice>
      )}
    </ActionDialog>
  );
}
