import { CircleSlash, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { cutText, formatCode, formatCount } from "../../lib/format.ts";
import { inPageWords } from "../../lib/page-words.ts";
import { Button, Card } from "../../ui/index.ts";
import { showCases } from "../cases/case-view.ts";
import type { Scorecard } from "../live-scorecard.ts";

const atFirst = 3;

const withoutCriteria = (metrics: string[]) =>
  metrics.filter((metric) => !metrics.some((other) => metric.startsWith(`${other}:`)));

/** Why scores are missing. Each reason carries its remedy. */
export function CausesCard({ causes }: { causes: Scorecard["causes"] }) {
  const [all, setAll] = useState(false);
  return (
    <Card role="group" aria-label="Skips and errors" className="space-y-2 py-3">
      <h2 className="font-semibold">Skips and errors</h2>
      <ul className="space-y-2.5">
        {(all ? causes : causes.slice(0, atFirst)).map(
          ({ status, code, reason, metrics, count }) => (
            <li key={`${code} ${reason} ${metrics}`} className="wrap-anywhere text-xs">
              <button
                type="button"
                onClick={() =>
                  showCases({
                    status,
                    code,
                    metric:
                      withoutCriteria(metrics).length === 1 ? withoutCriteria(metrics)[0] : null,
                  })
                }
                className="flex h-6 w-full items-center gap-1.5 font-medium hover:underline"
              >
                {status === "ERROR" ? (
                  <TriangleAlert className="text-warn" />
                ) : (
                  <CircleSlash className="text-muted" />
                )}
                {formatCode(code)}{" "}
                <span className="ml-auto font-normal text-muted tabular-nums">
                  {formatCount(count)} {status === "ERROR" ? "errored" : "skipped"}
                </span>
              </button>
              <p className="pl-5">
                {cutText(status === "SKIPPED" ? inPageWords(reason) : reason, 600)}
              </p>
              <p className="mt-0.5 truncate pl-5 text-muted" title={metrics.join(", ")}>
                {withoutCriteria(metrics).join(", ")}
              </p>
            </li>
          ),
        )}
      </ul>
      {causes.length > atFirst && (
        <Button size="sm" onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${causes.length} causes`}
        </Button>
      )}
    </Card>
  );
}
