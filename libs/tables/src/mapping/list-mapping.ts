import type { TableOptions } from "../table.ts";
import { labelOf } from "./column.ts";
import { type Mapping, outputRoles, type Role } from "./map-columns.ts";

/** The mapping as it is shown to the user. */
export function listMapping(mapping: Mapping, columns: string[], as: TableOptions["as"]) {
  const used = (role: string) =>
    as === "both" ||
    (as === "cases"
      ? !outputRoles.includes(role as Role)
      : ["id", "context", ...outputRoles].includes(role));
  const named = [
    ...Object.entries(mapping.roles),
    ...mapping.vars.map((column) => ["vars", column] as const),
  ].filter(([role]) => used(role));
  const answers = as === "outputs" ? undefined : mapping.answers?.shown;
  return [
    ...named.map(([role, column]) => ({
      role: role === "id" && as === "outputs" ? "case" : role,
      column: (role === "expected" && answers) || labelOf(column),
    })),
    ...(answers && !mapping.roles.expected ? [{ role: "expected", column: answers }] : []),
    ...columns.flatMap((column) => {
      const role = mapping.restOf(column);
      if (role !== "promptfoo") return role ? [{ role, column }] : [];
      return [{ role: /^(__expected|assert$)/.test(column) ? "graders" : "metadata", column }];
    }),
  ];
}
