import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { tags } from "@lezer/highlight";
import type { RegistryKind } from "@scorecast/core";
import CodeMirror, { EditorView } from "@uiw/react-codemirror";
import { useEffect, useMemo, useState } from "react";
import { stringify } from "yaml";
import { Notice } from "../../ui/index.ts";
import { readYaml } from "./read-yaml.ts";
import type { Editor } from "./use-editor.ts";

const extensions = [
  yaml(),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "YAML", tabindex: "0" }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: "var(--color-accent)" },
      { tag: [tags.comment, tags.punctuation], color: "var(--color-muted)" },
    ]),
  ),
  EditorView.theme({
    "&": { fontSize: "var(--text-xs)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.25rem" },
    ".cm-content": { caretColor: "var(--color-ink)", padding: "0.5rem 0", outline: "none" },
    ".cm-gutters": {
      background: "none",
      paddingInline: "0.25rem",
      color: "var(--color-muted)",
      border: "none",
    },
    ".cm-tooltip": { background: "var(--color-surface)", border: "1px solid var(--color-line)" },
  }),
];

const setup = {
  foldGutter: false,
  drawSelection: false,
  highlightActiveLine: false,
  highlightActiveLineGutter: false,
  highlightSelectionMatches: false,
  autocompletion: false,
  closeBrackets: false,
};

export default function YamlView({ kind, editor }: { kind: RegistryKind; editor: Editor }) {
  const [text, setText] = useState(() => stringify(editor.spec, { lineWidth: 0 }));
  const [view, setView] = useState<EditorView>();
  const { issues, warnings } = editor.validation;
  const marks = useMemo(() => {
    const { faults, locate } = readYaml(kind, text);
    const placed = (found: typeof issues, severity: "error" | "warning") =>
      found.map(({ path, message }) => ({
        ...locate(path),
        severity,
        message: path ? `${path}: ${message}` : message,
      }));
    return faults.length > 0
      ? faults.map((fault) => ({ ...fault, severity: "error" as const }))
      : [...placed(issues, "error"), ...placed(warnings, "warning")];
  }, [kind, text, issues, warnings]);

  useEffect(() => {
    const inside = (offset: number) => Math.min(offset, view?.state.doc.length ?? 0);
    const shown = marks.map((mark) => ({ ...mark, from: inside(mark.from), to: inside(mark.to) }));
    view?.dispatch(setDiagnostics(view.state, shown));
  }, [view, marks]);

  const change = (next: string) => {
    setText(next);
    const { spec } = readYaml(kind, next);
    editor.setUnreadable("yaml", !spec);
    if (spec) editor.replace(spec);
  };
  return (
    <div className="space-y-2">
      <CodeMirror
        className="overflow-hidden rounded-md border border-line-strong outline-accent focus-within:outline-2"
        theme="none"
        minHeight="20rem"
        indentWithTab={false}
        basicSetup={setup}
        extensions={extensions}
        value={text}
        onChange={change}
        onCreateEditor={setView}
      />
      {marks.slice(0, 10).map(({ from, message, severity }) => (
        <Notice key={`${from} ${message}`} tone={severity === "error" ? "fail" : "warn"}>
          Line {text.slice(0, from).split("\n").length}, {message}
        </Notice>
      ))}
    </div>
  );
}
