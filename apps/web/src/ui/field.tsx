import clsx from "clsx";
import { ChevronDown, CircleAlert } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { useRefusalAt } from "./refused.tsx";

const FieldContext = createContext<{
  id?: string;
  "aria-invalid"?: boolean;
  "aria-describedby"?: string;
}>({});

/** Ties a label, a hint and an inline error to the Input, Textarea or Select inside it. */
export function Field(props: {
  label: ReactNode;
  /** Its path in the input of a mutation, for the refusals that `Refused` hands down. */
  name?: string;
  hint?: ReactNode;
  error?: string | null;
  className?: string;
  children: ReactNode;
}) {
  const { label, hint } = props;
  const refusal = useRefusalAt(props.name);
  const error = props.error ?? refusal;
  const id = useId();
  const noteId = error || hint ? `${id}-note` : undefined;
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1.5", props.className)}>
      <label htmlFor={id} className="font-medium text-xs">
        {label}
      </label>
      <FieldContext value={{ id, "aria-invalid": Boolean(error), "aria-describedby": noteId }}>
        {props.children}
      </FieldContext>
      {error ? (
        <FieldError id={noteId}>{error}</FieldError>
      ) : (
        hint && (
          <p id={noteId} className="text-muted text-xs">
            {hint}
          </p>
        )
      )}
    </div>
  );
}

export function FieldError({ id, children }: { id?: string; children: ReactNode }) {
  return (
    <p id={id} role="alert" className="wrap-anywhere flex gap-1 text-fail text-xs">
      <CircleAlert className="mt-px" />
      {children}
    </p>
  );
}

const control =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-sm focus-visible:-outline-offset-1 disabled:opacity-60 aria-invalid:border-fail";

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return <input {...use(FieldContext)} className={clsx(control, "h-8", className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">) {
  return (
    <textarea {...use(FieldContext)} className={clsx(control, "py-1.5", className)} {...rest} />
  );
}

/** The browser's own select, for its keyboard and touch behaviour. `className` sizes it. */
export function Select(
  props: ComponentProps<"select"> & {
    /** They follow any children. A text is its own label. */
    options?: Iterable<string | readonly [value: string, label: string]>;
  },
) {
  const { className, options = [], children, ...rest } = props;
  const pairs = [...options].map((each) => (typeof each === "string" ? [each, each] : each));
  return (
    <span className={clsx("relative block min-w-0", className)}>
      <select
        {...use(FieldContext)}
        className={clsx(control, "h-8 appearance-none truncate pr-7")}
        {...rest}
      >
        {children}
        {pairs.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-2.25 right-2 text-muted" />
    </span>
  );
}

export function Checkbox({ label, ...rest }: ComponentProps<"input"> & { label: ReactNode }) {
  return (
    <label className="inline-flex min-h-6 cursor-pointer items-center gap-2">
      <input type="checkbox" className="size-3.5 shrink-0" {...rest} />
      {label}
    </label>
  );
}
