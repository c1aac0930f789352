import { graphql, type ResultOf } from "@scorecast/client";
import { formatValue } from "@scorecast/core";
import { cutText, formatCode, formatCount } from "../lib/format.ts";
import { Badge, CodeBlock, Disclosure, Facts } from "../ui/index.ts";
import { type MetricLook, ScoreValue } from "./score-value.tsx";

export const ScoreFields = graphql(`
  fragment ScoreFields on CaseScore @_unmask {
    metric status value pass label code reason
    detail {
      prompt raw model runtime inputTokens outputTokens costUsd durationMs calls cached
      evidenceShortened
    }
  }
`);
type Score = ResultOf<typeof ScoreFields>;

/** Each grader's or judge's score with its reason; criteria and members sit under their judge. */
export function ScoreList(props: { scores: readonly Score[]; metrics?: readonly MetricLook[] }) {
  const { scores, metrics } = props;
  const isPartOf = (part: Score, whole: Score) => part.metric.startsWith(`${whole.metric}:`);
  const wholes = scores.filter((score) => !scores.some((other) => isPartOf(score, other)));
  return (
    <ul className="divide-y rounded-md border">
      {wholes.map((whole) => {
        const parts = scores.filter((score) => isPartOf(score, whole));
        return (
          <li key={whole.metric} className="space-y-2 px-3 py-2">
            <ScoreLine score={whole} metrics={metrics} />
            {parts.length > 0 && (
              <ul className="space-y-1.5 border-l-2 pl-3">
                {parts.map((part) => (
                  <li key={part.metric}>
                    <ScoreLine score={part} whole={whole} metrics={metrics} />
                    {part.detail && <Detail detail={part.detail} />}
                  </li>
                ))}
              </ul>
            )}
            {whole.detail && <Detail detail={whole.detail} />}
          </li>
        );
      })}
    </ul>
  );
}

function ScoreLine(props: { score: Score; whole?: Score; metrics?: readonly MetricLook[] }) {
  const { score, whole } = props;
  const repeats = score.status !== "MEASURED" && score.reason === whole?.reason;
  return (
    <div>
      <div className="flex items-center justify-between gap-3">
        <span className="wrap-anywhere font-medium">
          {whole ? score.metric.slice(whole.metric.length + 1) : score.metric}
        </span>
        <ScoreValue score={score} look={props.metrics?.find((m) => m.metric === score.metric)} />
      </div>
      {score.reason && !repeats && (
        <p className="wrap-anywhere whitespace-pre-line text-muted">
          {score.code && <span className="text-ink">{formatCode(score.code)}: </span>}
          {cutText(score.reason, 4000)}
        </p>
      )}
    </div>
  );
}

function Detail({ detail }: { detail: NonNullable<Score["detail"]> }) {
  const { prompt, raw, inputTokens, outputTokens, costUsd, durationMs, calls } = detail;
  const tokens =
    inputTokens !== null && `${formatCount(inputTokens)} in, ${formatCount(outputTokens ?? 0)} out`;
  return (
    <div>
      {detail.evidenceShortened && <Badge tone="warn">The judge saw shortened evidence</Badge>}
      {prompt !== null && (
        <Disclosure summary="Exact prompt">
          <CodeBlock label="prompt" text={prompt} />
        </Disclosure>
      )}
      {raw !== null && (
        <Disclosure summary={prompt === null ? "Raw output" : "Raw reply"}>
          <CodeBlock label="reply" text={raw} />
        </Disclosure>
      )}
      <div className="pt-1">
        <Facts
          facts={[
            ["Model", detail.model],
            ["Runtime", detail.runtime],
            ["Reply", detail.cached && "from the cache"],
            ["Tokens", tokens],
            ["Cost", costUsd !== null && formatValue(costUsd, "USD")],
            ["Time", durationMs !== null && formatValue(durationMs / 1000, "SECONDS")],
            ["Calls", calls !== null && calls > 1 && calls],
          ]}
        />
      </div>
    </div>
  );
}
