import { Check, X } from "lucide-react";
import Link from "next/link";
import { href } from "../../lib/use-url-state.ts";
import { Card } from "../../ui/index.ts";
import type { Scorecard } from "../live-scorecard.ts";

export function GateCard({ id, gate }: { id: string; gate: NonNullable<Scorecard["gate"]> }) {
  const held = gate.checks.filter(({ passed }) => passed);
  const broken = gate.checks.filter(({ passed }) => !passed);
  return (
    <Card role="group" aria-label="Gate" className="space-y-2 py-3">
      <div className="flex items-baseline justify-between">
        <h2 className="font-semibold">Gate</h2>
        <span className="text-muted text-xs">
          {held.length} of {gate.checks.length} checks passed
        </span>
      </div>
      <ul className="space-y-1.5 text-xs">
        {[...broken, ...held].map(({ name, passed, message }) => (
          <li key={`${name} ${message}`} className="flex gap-1.5">
            {passed ? (
              <Check role="img" aria-label="passed" className="mt-px text-pass" />
            ) : (
              <X role="img" aria-label="failed" className="mt-px text-fail" />
            )}
            <span className="wrap-anywhere" title={name}>
              {message}
            </span>
          </li>
        ))}
      </ul>
      {gate.baselineId && (
        <Link
          className="link text-xs"
          href={href("/compare", { baseline: gate.baselineId, candidate: id })}
        >
          Compare with the baseline
        </Link>
      )}
    </Card>
  );
}
