import { graphql, ProblemFields, type VariablesOf } from "@scorecast/client";
import { useMemo } from "react";
import { useQuery } from "urql";
import { countOf } from "../../lib/format.ts";
import { useDebounced } from "../../lib/use-debounced.ts";
import {
  Badge,
  Card,
  CodeBlock,
  EmptyNote,
  ErrorNotice,
  Section,
  Skeleton,
} from "../../ui/index.ts";

const Preview = graphql(
  `query PromptPreview($input: JudgeTryInput!) {
    judgePreview(input: $input) {
      __typename ...ProblemFields
      ... on JudgePrompt { prompt images evidenceShortened }
    }
  }`,
  [ProblemFields],
);

export function PromptPreview(props: { input: VariablesOf<typeof Preview>["input"] | null }) {
  const settled = useDebounced(JSON.stringify(props.input), 250);
  const input = useMemo(() => JSON.parse(settled), [settled]);
  const [{ data, error }] = useQuery({ query: Preview, variables: { input }, pause: !input });
  const preview = input && data?.judgePreview ? data.judgePreview : undefined;
  const shown = preview?.__typename === "JudgePrompt" ? preview : undefined;
  return (
    <Card>
      <Section
        title="Prompt"
        description="Exactly what the judge is sent for this case."
        actions={
          <>
            {shown?.evidenceShortened && <Badge tone="warn">Evidence shortened</Badge>}
            {shown && shown.images > 0 && <Badge>With {countOf(shown.images, "image")}</Badge>}
          </>
        }
      >
        <ErrorNotice error={error} />
        {!input && <EmptyNote>Choose a case to see its prompt.</EmptyNote>}
        {input && !preview && !error && <Skeleton className="h-16" />}
        {shown && <CodeBlock label="prompt" text={shown.prompt} className="max-h-[32rem]" />}
        {preview?.__typename === "EntryNotFound" && <EmptyNote>{preview.message}</EmptyNote>}
        {preview?.__typename === "InvalidSpec" && (
          <EmptyNote>
            {preview.issues.find(({ path }) => path === "judge")?.message ??
              "The prompt appears once the definition is complete and valid."}
          </EmptyNote>
        )}
      </Section>
    </Card>
  );
}
