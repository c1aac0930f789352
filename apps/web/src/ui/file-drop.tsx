import { FileUp } from "lucide-react";

/** A file input that is also a drop target. */
export function FileDrop(props: {
  label: string;
  file?: File | null;
  onFile: (file: File) => void;
}) {
  return (
    <div className="relative flex flex-col items-center gap-1 rounded-lg border border-line-strong border-dashed px-4 py-5 text-center outline-accent hover:bg-subtle has-focus-visible:outline-2">
      <FileUp className="size-5 text-muted" />
      <span className="wrap-anywhere font-medium">{props.file?.name ?? props.label}</span>
      <span className="text-muted text-xs">
        {props.file
          ? "Drop or choose another file to replace it"
          : "Drop or choose a file: CSV, TSV, JSON, JSON Lines, YAML, Parquet or xlsx"}
      </span>
      <input
        type="file"
        aria-label={props.label}
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) props.onFile(file);
          // Lets the same file be chosen again once it has been mended.
          target.value = "";
        }}
      />
    </div>
  );
}
