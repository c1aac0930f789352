import type { Layout, Upload } from "../lib/upload-file.ts";
import { Field, Input, Select } from "./field.tsx";

/** The settings that say where a file's rows are. It shows those that the file's format has. */
export function LayoutFields(props: {
  file: File;
  layout: Layout;
  sheets?: Upload["sheets"];
  onChange: (change: Layout) => void;
}) {
  const { file, layout, sheets, onChange } = props;
  const is = (endings: string) => new RegExp(`\\.(${endings})(\\.gz)?$`, "i").test(file.name);
  const text = (key: "encoding" | "sheet" | "rows", label: string, placeholder: string) => (
    <Field label={label}>
      <Input
        placeholder={placeholder}
        value={layout[key] ?? ""}
        onChange={({ target }) =>
          onChange({ [key]: key === "encoding" ? target.value.trim() : target.value })
        }
      />
    </Field>
  );
  return (
    <>
      {!is("xlsx|parquet") && text("encoding", "Encoding", "utf-8")}
      {is("xlsx") && !sheets && text("sheet", "Sheet", "Its name or number")}
      {sheets && (
        <Field label="Sheet">
          <Select
            value={sheets.names.find((name) => name === layout.sheet) ?? sheets.read}
            onChange={({ target }) => onChange({ sheet: target.value })}
            options={sheets.names}
          />
        </Field>
      )}
      {is("csv|tsv|xlsx") ? (
        <Field label="First row">
          <Select
            value={layout.header === false ? "data" : "header"}
            onChange={({ target }) => onChange({ header: target.value === "header" })}
          >
            <option value="header">Names the columns</option>
            <option value="data">Is data (no header)</option>
          </Select>
        </Field>
      ) : (
        text("rows", "Path to a nested list", "Such as results.items")
      )}
    </>
  );
}
