import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { CombinedError } from "urql";
import { Button } from "./button.tsx";
import { useUnplacedMessage } from "./refused.tsx";
import { type Tone, toneText, toneTint } from "./tone.ts";

const icons = {
  neutral: Info,
  accent: Info,
  pass: CircleCheck,
  fail: CircleAlert,
  warn: TriangleAlert,
};

export function Notice(props: {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}) {
  const { tone = "neutral" } = props;
  const Icon = icons[tone];
  return (
    <div
      role={tone === "fail" ? "alert" : "status"}
      className={clsx(
        "flex items-start gap-2 rounded-lg px-3 py-2",
        toneTint[tone],
        props.className,
      )}
    >
      <Icon className={clsx("mt-0.75", toneText[tone])} />
      <div className="wrap-anywhere min-w-0 flex-1 whitespace-pre-line">
        {props.title && <p className={clsx("font-medium", toneText[tone])}>{props.title}</p>}
        {props.children}
      </div>
      {props.action && <div className="-my-0.75">{props.action}</div>}
    </div>
  );
}

/** A failed request. Renders nothing without an error. */
export function ErrorNotice(props: { error?: CombinedError | Error | null; retry?: () => void }) {
  const { error, retry } = props;
  const message = useUnplacedMessage(error);
  if (!message) return null;
  const action = retry && (
    <Button size="sm" onClick={() => retry()}>
      Try again
    </Button>
  );
  return (
    <Notice tone="fail" action={action}>
      {message}
    </Notice>
  );
}
