import { graphql, type RunInput } from "@scorecast/client";
import { judgeKindOf } from "@scorecast/core";
import { useState } from "react";
import { useQuery } from "urql";
import { ScorecardPicker } from "../compare/scorecard-picker.tsx";
import type { Upload } from "../lib/upload-file.ts";
import { specOf } from "../registry/spec.ts";
import { splitRef } from "../registry/version-select.tsx";
import { FieldError, Section, Segmented } from "../ui/index.ts";
import { OutputsField } from "./outputs-field.tsx";

const JudgeKinds = graphql(`
  query JudgeKinds { registryEntries(kind: JUDGE, first: 500) { nodes { name latest { spec } } } }
`);

const sources = [
  { value: "scorecard", label: "A scorecard" },
  { value: "file", label: "A file" },
] as const;

/** What pairwise judges compare with. It shows, and gives an input, only while one is chosen. */
export function useAgainstField(judges: readonly string[], hint = "") {
  const [{ data }] = useQuery({ query: JudgeKinds });
  const [source, setSource] = useState<"scorecard" | "file">("scorecard");
  const [scorecard, setScorecard] = useState("");
  const [upload, setUpload] = useState<Upload | null>(null);
  const needed = data?.registryEntries.nodes.some(
    ({ name, latest }) =>
      judgeKindOf(specOf(latest?.spec).kind)?.comparesOutputs &&
      judges.some((ref) => splitRef(ref).name === name),
  );
  const chosen =
    source === "file" ? upload && { outputsUpload: upload.id } : scorecard && { scorecard };
  const against: RunInput["against"] = (needed && chosen) || null;

  const field = (error?: string) =>
    needed && (
      <Section
        title="Compare with"
        description={`A pairwise judge sets each output against another for the same case. ${hint}`}
        actions={
          <Segmented
            label="Source of the other outputs"
            options={sources}
            value={source}
            onChange={setSource}
          />
        }
      >
        {source === "scorecard" && (
          <ScorecardPicker
            label="Scorecard to compare with"
            value={scorecard}
            other=""
            onChange={setScorecard}
          />
        )}
        <div hidden={source !== "file"}>
          <OutputsField label="File of outputs to compare with" onChange={setUpload} />
        </div>
        {error && <FieldError>{error}</FieldError>}
      </Section>
    );
  const lacks =
    needed && source === "file" && !upload ? "Upload the outputs to compare with." : undefined;
  return { against, lacks, field };
}
