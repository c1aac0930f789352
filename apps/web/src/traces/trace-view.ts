import { formatTime } from "../lib/format.ts";
import { paramsNow, setAddress } from "../lib/use-url-state.ts";

type Params = Pick<URLSearchParams, "get" | "getAll">;

const verdicts = ["PASS", "FAIL", "UNDECIDED"] as const;

/** The filter that an address stands for. A value that cannot be read asks for nothing. */
export function filterOf(params: Params) {
  const text = (name: string) => params.get(name)?.trim() || undefined;
  const flag = (name: string) => (text(name) ? text(name) !== "false" : undefined);
  const finite = (value: number) => (Number.isFinite(value) ? value : undefined);
  const time = (name: string) => new Date(text(name) ?? "").toJSON() ?? undefined;
  return {
    search: text("search"),
    from: time("from"),
    to: time("to"),
    service: text("service"),
    userId: text("user"),
    sessionId: text("session"),
    error: flag("error"),
    attributes: params.getAll("attr").filter(Boolean).map(attributeOf),
    scored: flag("scored"),
    monitor: text("monitor"),
    verdict: verdicts.find((verdict) => verdict === text("verdict")?.toUpperCase()),
    metric: text("metric"),
    pass: flag("pass"),
    atLeast: finite(Number(text("atLeast"))),
    below: finite(Number(text("below"))),
  };
}
export type TraceFilter = ReturnType<typeof filterOf>;

/** `key=value`, or a key alone for any value. */
function attributeOf(text: string): { key: string; value?: string } {
  const at = text.indexOf("=");
  return at < 0 ? { key: text } : { key: text.slice(0, at), value: text.slice(at + 1) };
}

/** Changes the filter in the address, and goes back to the list's first page. */
export function changeFilter(change: (params: URLSearchParams) => void): void {
  const params = paramsNow();
  change(params);
  params.delete("after");
  params.delete("conversation");
  setAddress("replaceState", location.pathname + (params.size > 0 ? `?${params}` : ""));
}

/** An empty value removes its name. */
export const setFilter = (values: Record<string, string>) =>
  changeFilter((params) => {
    for (const [name, value] of Object.entries(values))
      value ? params.set(name, value) : params.delete(name);
  });

export function addAttribute(text: string): void {
  changeFilter((params) => params.has("attr", text) || params.append("attr", text));
}

/** Each condition in words, but for the search, with the way to remove it. */
export function conditionsOf(params: Params): { text: string; remove: () => void }[] {
  const filter = filterOf(params);
  const { from, to, error, scored, metric, pass, atLeast, below } = filter;
  const either = (flag: boolean | undefined, yes: string, no: string) =>
    flag !== undefined && (flag ? yes : no);
  const score = [
    metric ?? (pass !== undefined && "a score"),
    either(pass, "passed", "failed"),
    atLeast !== undefined && `≥ ${atLeast}`,
    below !== undefined && `< ${below}`,
  ];
  const named: [text: string | false | undefined, ...names: string[]][] = [
    [from && `from ${formatTime(from)}`, "from"],
    [to && `before ${formatTime(to)}`, "to"],
    [filter.service && `service ${filter.service}`, "service"],
    [filter.userId && `user ${filter.userId}`, "user"],
    [filter.sessionId && `session ${filter.sessionId}`, "session"],
    [either(error, "with an error", "without an error"), "error"],
    [either(scored, "scored", "not scored"), "scored"],
    [filter.monitor && `monitor ${filter.monitor}`, "monitor"],
    [filter.verdict && `verdict ${filter.verdict.toLowerCase()}`, "verdict"],
    [score.filter(Boolean).join(" "), "metric", "pass", "atLeast", "below"],
  ];
  return [
    ...named.flatMap(([text, ...names]) =>
      text
        ? [{ text, remove: () => setFilter(Object.fromEntries(names.map((n) => [n, ""]))) }]
        : [],
    ),
    ...[...new Set(params.getAll("attr"))].filter(Boolean).map((text) => ({
      text: text.includes("=") ? text.replace("=", " is ") : `has ${text}`,
      remove: () => changeFilter((now) => now.delete("attr", text)),
    })),
  ];
}
