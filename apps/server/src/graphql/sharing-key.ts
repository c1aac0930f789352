import type { Actor } from "@scorecast/engine";
import { type ExecutionArgs, visit } from "graphql";

/** The fields within a subscription's reach whose answer depends on who asks. */
const personalFields = new Set(["mine", "labelProgress"]);

/** Equal for two subscriptions exactly when one event gives both the same answer. */
export function sharingKey(
  { document, operationName, variableValues }: ExecutionArgs,
  actor: Actor,
): string {
  // The cursor only says where a stream starts, unless the query also uses it for something else.
  const used = new Set<string>();
  let personal = false;
  visit(document, {
    VariableDefinition: () => false,
    Field(field) {
      personal ||= personalFields.has(field.name.value);
      if (field.name.value !== "scorecardUpdates") return undefined;
      const others = field.arguments?.filter(({ name }) => name.value !== "after");
      return { ...field, arguments: others };
    },
    Variable: ({ name }) => void used.add(name.value),
  });
  const variables = [...used].map((name) => ({ value: variableValues?.[name] }));
  const query = document.loc?.source.body ?? document;
  return JSON.stringify([
    query,
    operationName,
    variables,
    actor.workspaceId,
    actor.role,
    actor.kind === "operator",
    personal && actor.id,
  ]);
}
