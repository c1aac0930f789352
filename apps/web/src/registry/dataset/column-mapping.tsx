import { fieldColumns } from "@scorecast/core";
import { useState } from "react";
import { labelOf } from "../../lib/page-words.ts";
import type { Reading, TableReading } from "../../lib/use-table-reading.ts";
import { Checkbox, Facts, Field, Input, LayoutFields, Select } from "../../ui/index.ts";

const roles = {
  task: "Task column",
  expected: "Expected column",
  id: "Id column",
  context: "Context column",
  tags: "Tags column",
  messages: "Messages column",
  choices: "Choices column",
  ...Object.fromEntries(Object.keys(fieldColumns).map((name) => [name, `${labelOf(name)} column`])),
};

/** The choice that turns a guess off. */
const NONE = "\u0001";

/** Which column plays which role. What the person does not choose is found by its name. */
export function ColumnMapping(props: {
  reading: Reading;
  table: TableReading;
  onChange: (reading: Reading) => void;
}) {
  const { reading, onChange } = props;
  const { columns, mapping, sheets } = props.table;
  const [typing, setTyping] = useState(false);
  const columnsOf = (role: string) =>
    mapping
      .filter((item) => item.role === role)
      .map(({ column }) => column)
      .join(", ");
  const choose = (role: string, column: string) => {
    const { [role]: _, ...others } = reading.fields;
    onChange({
      ...reading,
      fields: column ? { ...others, [role]: column === NONE ? null : column } : others,
    });
  };
  const otherRoles = new Set(mapping.map(({ role }) => role).filter((role) => !(role in roles)));
  return (
    <div className="space-y-3">
      <div className="grid grid-cols-2 gap-3 @2xl:grid-cols-4">
        {Object.entries(columns.length > 0 ? roles : {}).map(([role, label]) => {
          const value = reading.fields[role] ?? "";
          const off = reading.fields[role] === null;
          const found = !value && columnsOf(role);
          const none = role === "id" ? "Row number" : "No column";
          const unfound = value || off || mapping.length === 0 ? "Find by its name" : "None found";
          const automatic = found ? `${found} (found)` : unfound;
          return (
            <Field key={role} label={label}>
              {typing ? (
                <Input
                  placeholder={off ? none : automatic}
                  value={value}
                  onChange={({ target }) => choose(role, target.value)}
                />
              ) : (
                <Select
                  value={off ? NONE : value}
                  onChange={({ target }) => choose(role, target.value)}
                >
                  <option value="">{automatic}</option>
                  <option value={NONE}>{none}</option>
                  {[...new Set([...columns, value])].filter(Boolean).map((column) => (
                    <option key={column} value={column}>
                      {column}
                    </option>
                  ))}
                </Select>
              )}
            </Field>
          );
        })}
        <LayoutFields
          file={reading.file}
          layout={reading}
          sheets={sheets}
          // Another sheet, header or list has other columns.
          onChange={(change) =>
            onChange({ ...reading, ...change, ...(!("encoding" in change) && { fields: {} }) })
          }
        />
      </div>
      <div className="flex flex-wrap items-center justify-between gap-x-4 text-xs">
        <Facts facts={[...otherRoles].map((role) => [`Kept as ${role}`, columnsOf(role)])} />
        <Checkbox
          label="Type dotted paths that reach into JSON"
          checked={typing}
          onChange={() => setTyping(!typing)}
        />
      </div>
    </div>
  );
}
