import { formatDelta, formatValue } from "@scorecast/core";
import clsx from "clsx";
import { formatCount } from "../lib/format.ts";
import { Card, toneText, toneTint } from "../ui/index.ts";
import { type Comparison, conclusionOf } from "./comparison.ts";

/** The answer in plain words, by the cases' verdicts. */
export function Headline({ comparison: { verdicts, cases } }: { comparison: Comparison }) {
  const { tone, icon: Icon, headline } = conclusionOf(verdicts);
  const compared = `${formatCount(verdicts.paired)} of ${formatCount(cases)}`;
  const partial = verdicts.paired > 0 && verdicts.paired < cases;
  const figures = [
    ["Baseline pass rate", formatValue(verdicts.baseline, "RATIO")],
    ["Candidate", formatValue(verdicts.candidate, "RATIO")],
    ["Difference", formatDelta(verdicts.delta, "RATIO")],
    ["Cases compared", compared],
  ];
  return (
    <Card className="flex flex-wrap items-center justify-between gap-x-10 gap-y-4">
      <div className="flex min-w-0 flex-1 basis-80 items-start gap-3">
        <span
          className={clsx(
            "grid size-10 shrink-0 place-items-center rounded-lg",
            toneTint[tone],
            toneText[tone],
          )}
        >
          <Icon className="size-5" />
        </span>
        <div>
          <h2 className="font-semibold text-base">
            {headline}
            {partial && <span className="text-warn">, on only {compared} cases</span>}
          </h2>
          <p className="text-muted">{verdicts.summary}</p>
        </div>
      </div>
      <dl className="grid grid-cols-2 gap-x-8 gap-y-2 @lg:grid-cols-[repeat(4,auto)]">
        {figures.map(([label, figure]) => (
          <div key={label}>
            <dt className="text-muted text-xs">{label}</dt>
            <dd className="font-semibold text-xl tabular-nums tracking-tight">{figure}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
