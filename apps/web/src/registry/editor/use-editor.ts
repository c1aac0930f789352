import { formatPath } from "@scorecast/core";
import { createContext, use, useEffect, useState } from "react";
import { issueAt } from "../../lib/error-message.ts";
import { useNames } from "../../lib/use-names.ts";
import { type Spec, specOf } from "../spec.ts";
import { type Path, valueAt, withValue } from "./draft.ts";
import type { Target } from "./use-register.ts";
import { useValidation } from "./use-validation.ts";

/** Unsaved specs by what was being edited, so that a visit to another page loses nothing. */
const unsaved = new Map<string, Spec>();

/** The spec is the one state. Fields change it in place, so what no field shows is kept. */
export function useEditor({ kind, mode, name, version }: Target, initial: Spec) {
  const key = JSON.stringify([kind, mode, name, version]);
  const [restored] = useState(unsaved.has(key));
  const [spec, setSpec] = useState(unsaved.get(key) ?? initial);
  const [start] = useState(initial);
  const [shown, setShown] = useNames();
  const [touched, setTouched] = useNames();
  const [unreadable, setUnreadable] = useNames();
  const [aside] = useState(() => new Map<string, unknown>());
  const [submitted, setSubmitted] = useState(false);
  const validation = useValidation(kind, spec);

  useEffect(() => {
    if (spec === start) return;
    unsaved.set(key, spec);
    const warn = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [key, spec, start]);

  return {
    spec,
    restored,
    validation,
    /** What was typed for a choice that is switched off, until it is switched on again. */
    aside,
    /** The paths that have a field on the page. */
    shown,
    setShown,
    /** Some text, such as broken YAML, could not be read into the spec. */
    unreadable: unreadable.length > 0,
    setUnreadable,
    submitted,
    submit: () => setSubmitted(true),
    /** A field that nobody has come to yet is not blamed for being empty. */
    isDue: (name: string) => submitted || touched.includes(name),
    set(path: Path, value: unknown) {
      setTouched(formatPath(path), true);
      setSpec((before) => specOf(withValue(before, path, value)));
    },
    replace: setSpec,
    forget: () => unsaved.delete(key),
  };
}

export type Editor = ReturnType<typeof useEditor>;
export const EditorContext = createContext<Editor | null>(null);

export function useCurrentEditor(): Editor {
  const editor = use(EditorContext);
  if (!editor) throw new Error("A spec's field must be inside an editor.");
  return editor;
}

/** One value of the spec, with what validation says about it. */
export function useSpecField(path: Path) {
  const { spec, set, validation, setShown, isDue } = useCurrentEditor();
  const name = formatPath(path);
  useEffect(() => {
    setShown(name, true);
    return () => setShown(name, false);
  }, [name, setShown]);
  const value = valueAt(spec, path);

  const due = isDue(name) || (value !== undefined && value !== "");
  return {
    name,
    value,
    set: (next: unknown) => set(path, next),
    error: due ? issueAt(validation.issues, name) : undefined,
    warning: issueAt(validation.warnings, name),
  };
}
