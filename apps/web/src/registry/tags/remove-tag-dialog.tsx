import { unwrap } from "@scorecast/client";
import { RemoveTag } from "@scorecast/client/operations/registry";
import { ActionDialog } from "../../ui/index.ts";
import type { Entry } from "../entry/use-entry.ts";
import { kinds } from "../kinds.ts";
import { useSeenTag } from "./use-seen-tag.tsx";

export function RemoveTagDialog(props: { entry: Entry; tag: string; onClose: () => void }) {
  const { entry, tag } = props;
  const { from, conflict } = useSeenTag(entry, tag);
  return (
    <ActionDialog
      danger
      title={from ? `Remove ${tag} from ${from}?` : `${tag} has been removed`}
      description={`Whatever asks for ${entry.name}@${tag} will find nothing until the tag is set again.`}
      submit="Remove tag"
      disabled={!from}
      obstacle={conflict}
      onClose={props.onClose}
      action={async (mutate) => {
        const variables = { kind: kinds[entry.kind].api, name: entry.name, tag, expected: from };
        const answer = await mutate(RemoveTag, variables);
        unwrap(answer.versionTagRemove, "VersionTagRemoved");
      }}
    />
  );
}
