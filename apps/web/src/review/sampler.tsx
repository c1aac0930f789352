import { formatCount } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import { ErrorNotice, Notice, TableSkeleton } from "../ui/index.ts";
import { CorrectionCard, useCorrection } from "./correction-card.tsx";
import { OutputCard } from "./output-card.tsx";
import type { Sitting } from "./review.ts";

/** Labels outputs in the random order that the server draws, under the figure that they give. */
export function Sampler(sitting: Sitting) {
  const { correction, error } = useCorrection(sitting);
  if (!correction) return error ? <ErrorNotice error={error} retry={refresh} /> : <TableSkeleton />;
  const { drawable, firstOpenAt, sampled } = correction;
  return (
    <div className="space-y-3">
      <CorrectionCard correction={correction} />
      {drawable && firstOpenAt === null && (
        <Notice tone="pass">Every output that can be drawn has a label.</Notice>
      )}
      {drawable && (
        <OutputCard sitting={sitting} firstOpen={firstOpenAt} drawn>
          {formatCount(sampled)} in the sample
        </OutputCard>
      )}
    </div>
  );
}
