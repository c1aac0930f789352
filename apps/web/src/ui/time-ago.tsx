import { formatTime } from "../lib/format.ts";
import { useNow } from "../lib/use-now.ts";

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

function describe(date: Date, now: number): string {
  const minutes = Math.floor((now - date.getTime()) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 60 * 24) return relative.format(-Math.floor(minutes / 60), "hour");
  if (minutes < 60 * 24 * 14) return relative.format(-Math.floor(minutes / 60 / 24), "day");
  return date.toLocaleDateString("en", { dateStyle: "medium" });
}

export function TimeAgo({ at }: { at: string }) {
  const date = new Date(at);
  return (
    <time dateTime={at} title={formatTime(at, "medium")} className="whitespace-nowrap">
      {describe(date, useNow(30_000))}
    </time>
  );
}
