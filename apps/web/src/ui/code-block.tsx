import clsx from "clsx";
import { Download } from "lucide-react";
import { cutText, formatCount } from "../lib/format.ts";
import { IconButton } from "./button.tsx";
import { CopyButton } from "./copy-button.tsx";

/** Anyone's text, as text. A long one shows its start and end, and can be saved whole. */
export function CodeBlock(props: {
  text: string;
  label: string;
  prose?: boolean;
  className?: string;
}) {
  const { text, label } = props;
  const shown = cutText(text);
  return (
    <div className="group relative min-w-0 rounded-md border bg-canvas">
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        className={clsx(
          "wrap-anywhere overflow-y-auto whitespace-pre-wrap rounded-md py-2 pr-9 pl-3",
          props.prose ? "font-sans" : "text-xs leading-5",
          props.className ?? "max-h-80",
        )}
      >
        {text === "" ? <span className="text-muted italic">Empty</span> : shown}
      </pre>
      <div className="absolute top-1 right-1.5 opacity-0 pointer-coarse:opacity-100 focus-within:opacity-100 group-hover:opacity-100">
        <CopyButton text={text} label={`Copy ${label}`} />
      </div>
      {shown !== text && (
        <div className="flex items-center justify-between border-t py-1 pr-1.5 pl-3 text-muted text-xs">
          Showing the start and end of {formatCount(text.length)} characters.
          <IconButton
            size="sm"
            icon={Download}
            label="Save all of it"
            onClick={() => save(text, label)}
          />
        </div>
      )}
    </div>
  );
}

function save(text: string, name: string) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.txt` }).click();
  URL.revokeObjectURL(href);
}
