import {
  type Criterion,
  formatValue,
  isRecord,
  parseRef,
  parseSelection,
  type RegistryKind,
} from "@scorecast/core";
import Link from "next/link";
import { formatJson } from "../../lib/format.ts";
import { CodeBlock, Disclosure, PlainTable, Td, Tr } from "../../ui/index.ts";
import { kinds, registryHref } from "../kinds.ts";
import { refText, type Spec } from "../spec.ts";
import { useEntries } from "../use-entries.ts";

/** In the order in which they are shown. Any other field follows, under its own name. */
const labels = new Map(
  Object.entries({
    kind: "Kind",
    provider: "Provider",
    model: "Model",
    harness: "Harness",
    judges: "Members",
    combine: "Combined by",
    rubric: "Rubric",
    text: "Text",
    passThreshold: "Pass threshold",
    eachTurn: "Scores each turn",
    promptTemplate: "Prompt template",
    requires: "Requires",
    withholds: "Withholds",
    baseUrl: "Base URL",
    secret: "Secret",
    price: "Price",
    system: "System message",
    prompt: "Prompt",
    examples: "Example messages",
    tools: "Tools",
    command: "Command",
    url: "URL",
    body: "Body",
    answerPath: "Answer path",
    contextPath: "Context path",
    tracePath: "Trace path",
    delivery: "Delivery",
    target: "Target",
    runtime: "Runtime",
    filter: "Traces",
    sample: "Share scored",
    settleSec: "Quiet time (s)",
    maxWaitSec: "Longest wait (s)",
    graders: "Graders",
    required: "Required metrics",
    budgetUsdPerDay: "Daily budget ($)",
    splitBy: "Split by",
    alert: "Alerts",
    timeoutSec: "Timeout (s)",
    tags: "Descriptive tags",
  }),
);

export function SpecView({ kind, spec }: { kind: RegistryKind; spec: Spec }) {
  const { criteria, description: _, ...rest } = spec;
  const names = [...new Set([...labels.keys(), ...Object.keys(rest)])].filter(
    (name) => name in rest,
  );
  return (
    <div className="space-y-3">
      {names.length > 0 && (
        <dl className="divide-y rounded-lg border bg-surface">
          {names.map((name) => (
            <div
              key={name}
              className="grid gap-x-4 gap-y-1 px-3 py-2 sm:grid-cols-[8rem_minmax(0,1fr)]"
            >
              <dt className="text-muted">
                {kind === "monitor" && name === "judges" ? "Judges" : (labels.get(name) ?? name)}
              </dt>
              <dd className="wrap-anywhere min-w-0">
                <Value kind={kind} name={name} value={rest[name]} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {Array.isArray(criteria) && <CriteriaTable criteria={criteria} />}
      <Disclosure summary="As JSON">
        <CodeBlock label="definition" text={formatJson(spec)} />
      </Disclosure>
    </div>
  );
}

function Value({ kind, name, value }: { kind: RegistryKind; name: string; value: unknown }) {
  if (
    name === "harness" ||
    (name === "model" && kind !== "model") ||
    (name === "rubric" && isRecord(value))
  )
    return <RefLink kind={name} text={refText(value)} />;
  if (name === "judges" && Array.isArray(value))
    return value.map(refText).map((text) => (
      <p key={text}>
        <RefLink kind="judge" text={text} />
      </p>
    ));
  if (name === "price" && isRecord(value))
    return `$${value.input} in and $${value.output} out, per million tokens`;
  if (name === "command") return <code className="text-xs">{JSON.stringify(value)}</code>;
  if (Array.isArray(value) && !["body", "tools", "examples", "graders"].includes(name))
    return value.join(", ");
  if (typeof value === "object" || /^(prompt|system)/.test(name))
    return <CodeBlock label={name} text={formatJson(value)} />;
  return <span className="whitespace-pre-wrap">{String(value)}</span>;
}

function RefLink({ kind, text }: { kind: RegistryKind; text: string }) {
  const { name, selector } = parseRef(parseSelection(text).ref);
  const { entries } = useEntries(kinds[kind].api);
  // A model may be a provider's own name, which has no page.
  if (kind === "model" && !entries?.some((entry) => entry.name === name)) return text;
  return (
    <Link className="link" href={registryHref(kind, { name, version: selector })}>
      {text}
    </Link>
  );
}

const answerOf = ({ scale, labels }: Criterion) =>
  labels?.map(({ label, value }) => `${label} (${value})`).join(", ") ??
  `${scale?.min ?? 0} to ${scale?.max ?? 1}`;

function CriteriaTable({ criteria }: { criteria: Criterion[] }) {
  return (
    <PlainTable
      label="Criteria"
      className="min-w-xl"
      columns={["Criterion", "Description", "Answer", ">Weight", ">Passes at"]}
    >
      {criteria.map((criterion) => (
        <Tr key={criterion.id} className="align-top *:py-2">
          <Td className="whitespace-nowrap font-medium">{criterion.id}</Td>
          <Td className="wrap-anywhere w-1/2 whitespace-pre-wrap">{criterion.description}</Td>
          <Td className="min-w-36 text-muted">{answerOf(criterion)}</Td>
          <Td numeric>{criterion.weight}</Td>
          <Td numeric>{criterion.passThreshold ?? formatValue(null, "NUMBER")}</Td>
        </Tr>
      ))}
    </PlainTable>
  );
}
