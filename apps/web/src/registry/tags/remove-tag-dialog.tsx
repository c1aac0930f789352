import { graphql, ProblemFields, unwrap } from "@scorecast/client";
import { useAction } from "../../lib/use-action.ts";
import type { Entry } from "../entry/use-entry.ts";
import { kinds } from "../kinds.ts";
import { TagDialog } from "./tag-dialog.tsx";
import { useSeenTag } from "./use-seen-tag.tsx";

const RemoveTag = graphql(
  `mutation RemoveTag($kind: RegistryKind!, $name: String!, $tag: String!, $expectedVersion: String) {
    versionTagRemove(kind: $kind, name: $name, tag: $tag, expectedVersion: $expectedVersion) {
      __typename ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export function RemoveTagDialog(props: { entry: Entry; tag: string; onClose: () => void }) {
  const { entry, tag } = props;
  const request = useAction();
  const { from, conflict } = useSeenTag(entry, tag, request.reset);
  return (
    <TagDialog
      danger
      title={from ? `Remove ${tag} from ${from}?` : `${tag} has been removed`}
      description={`Whatever asks for ${entry.name}@${tag} will find nothing until the tag is set again.`}
      submit="Remove tag"
      disabled={!from}
      {...{ conflict, request }}
      onClose={props.onClose}
      action={async (mutate) => {
        const variables = {
          kind: kinds[entry.kind].api,
          name: entry.name,
          tag,
          expectedVersion: from,
        };
        unwrap((await mutate(RemoveTag, variables)).versionTagRemove, "VersionTagRemoved");
      }}
    />
  );
}
