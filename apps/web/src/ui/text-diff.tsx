import { diffWordsWithSpace } from "diff";
import { useMemo } from "react";
import { cutText } from "../lib/format.ts";

/** What `before` loses is struck through, and what `after` gains is underlined. */
export function TextDiff({ before, after }: { before: string; after: string }) {
  const { parts, cut } = useMemo(() => {
    const [from, to] = [cutText(before), cutText(after)];

    // Texts that differ in more places than that read best as a whole replacement.
    const changes = diffWordsWithSpace(from, to, { maxEditLength: 600 }) ?? [
      { value: from, added: false, removed: true },
      { value: to, added: true, removed: false },
    ];
    return {
      parts: changes.map((change, key) => ({ ...change, key })),
      cut: from !== before || to !== after,
    };
  }, [before, after]);

  return (
    <div className="min-w-0 rounded-md border bg-canvas">
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        className="wrap-anywhere max-h-96 overflow-y-auto whitespace-pre-wrap rounded-md px-3 py-2 text-xs leading-5"
      >
        {parts.map(({ key, value, added, removed }) => {
          if (added)
            return (
              <ins key={key} className="rounded-xs bg-pass-soft text-pass underline-offset-3">
                {value}
              </ins>
            );
          if (removed)
            return (
              <del key={key} className="rounded-xs bg-fail-soft text-fail">
                {value}
              </del>
            );
          return value;
        })}
      </pre>
      {cut && (
        <p className="border-t px-3 py-1.5 text-muted text-xs">
          Only the start and end of these long texts are compared.
        </p>
      )}
    </div>
  );
}
