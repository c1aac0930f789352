import { type Case, gradesOf, type Observation } from "@scorecast/core";
import { Check } from "lucide-react";
import { countOf, formatCount } from "../lib/format.ts";
import { Badge, CodeBlock, Section } from "../ui/index.ts";

const mostShown = 50;

/** What was retrieved, in order, with the documents that the case calls relevant marked. */
export function PassageList(props: {
  context: Observation["context"] | null;
  retrieved: readonly string[];
  relevant: Case["relevant"] | null;
}) {
  const { context, retrieved, relevant } = props;
  const grades = gradesOf(relevant ?? []);
  const passages = Array.isArray(context) ? context : [];
  const texts = new Map(
    passages.flatMap((each) => (typeof each === "string" ? [] : [[each.id, each.text]])),
  );
  const textOf = (id: string, index: number) => {
    const same = passages[index];
    if (same === undefined || typeof same === "string" || same.id !== id) return texts.get(id);
    return same.text;
  };
  const found = new Set(retrieved);
  const missed = [...grades].flatMap(([id, grade]) => (grade > 0 && !found.has(id) ? [id] : []));
  return (
    <Section
      level={3}
      title="Retrieved"
      actions={<span className="text-muted text-xs">{countOf(retrieved.length, "passage")}</span>}
    >
      <ol className="space-y-2">
        {[...retrieved.slice(0, mostShown).entries()].map(([index, id]) => {
          const [grade, text] = [grades.get(id) ?? 0, textOf(id, index)];
          return (
            <li key={index} className="space-y-1">
              <div className="flex items-center gap-2 text-xs">
                <span className="text-muted tabular-nums">{index + 1}</span>
                <code className="min-w-0 truncate" title={id}>
                  {id}
                </code>
                {grade > 0 && (
                  <Badge tone="pass" icon={Check} className="shrink-0">
                    {Array.isArray(relevant) ? "Relevant" : `Relevant, grade ${grade}`}
                  </Badge>
                )}
                {grade <= 0 && grades.size > 0 && <Badge className="shrink-0">Not relevant</Badge>}
              </div>
              {text !== undefined && (
                <CodeBlock prose label={`passage ${index + 1}`} text={text} className="max-h-32" />
              )}
            </li>
          );
        })}
      </ol>
      {retrieved.length > mostShown && <p className="text-muted text-xs">{more(retrieved)}</p>}
      {missed.length > 0 && (
        <p className="wrap-anywhere text-xs">
          <span className="text-fail">Relevant, but not retrieved:</span>{" "}
          {missed.slice(0, mostShown).join(", ")} {missed.length > mostShown && more(missed)}
        </p>
      )}
    </Section>
  );
}

const more = (items: readonly string[]) => `and ${formatCount(items.length - mostShown)} more`;
