import {
  Activity,
  Ban,
  Check,
  CircleDashed,
  Clock,
  Minus,
  Pause,
  ShieldCheck,
  ShieldX,
  TriangleAlert,
  X,
} from "lucide-react";
import { Badge } from "./badge.tsx";

const statuses = {
  QUEUED: { tone: "neutral", icon: Clock, children: "Queued" },
  RUNNING: { tone: "accent", icon: Activity, children: "Running" },
  PAUSED: { tone: "warn", icon: Pause, children: "Paused" },
  COMPLETED: { tone: "neutral", icon: Check, children: "Completed" },
  CANCELLED: { tone: "neutral", icon: Ban, children: "Cancelled" },
  FAILED: { tone: "fail", icon: TriangleAlert, children: "Failed" },
} as const;

export function StatusBadge({ status }: { status: keyof typeof statuses }) {
  return <Badge {...statuses[status]} />;
}

const verdicts = {
  PASS: { tone: "pass", icon: Check, children: "Pass" },
  FAIL: { tone: "fail", icon: X, children: "Fail" },
  UNDECIDED: { tone: "warn", icon: Minus, children: "Undecided" },
} as const;

export function VerdictBadge({
  verdict,
  ended,
}: {
  verdict: keyof typeof verdicts | null;
  /** The run has, so a missing verdict will not come. */
  ended?: boolean;
}) {
  return verdict ? (
    <Badge {...verdicts[verdict]} />
  ) : (
    <Badge icon={CircleDashed}>{ended ? "Unscored" : "Pending"}</Badge>
  );
}

export function GateBadge({ passed }: { passed: boolean }) {
  return passed ? (
    <Badge tone="pass" icon={ShieldCheck}>
      Gate passed
    </Badge>
  ) : (
    <Badge tone="fail" icon={ShieldX}>
      Gate failed
    </Badge>
  );
}
