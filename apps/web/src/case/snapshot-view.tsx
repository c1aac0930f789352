import type { Snapshot } from "@scorecast/core";
import { Badge, CodeBlock, Disclosure, Facts, Section } from "../ui/index.ts";

/** What the harness left behind. Its page is shown as source and its address as text. */
export function SnapshotView({ snapshot }: { snapshot: Snapshot }) {
  const { url, dom, screenshot } = snapshot;
  const files = Object.entries(snapshot.files ?? {});
  return (
    <>
      {(url || dom || screenshot) && (
        <Section level={3} title="Final page">
          {url && <Facts facts={[["Address", url]]} />}
          {screenshot?.startsWith("data:image/") && (
            // biome-ignore lint/performance/noImgElement: a data URL has nothing to optimise
            <img
              src={screenshot}
              alt="Screenshot of the final page"
              className="max-w-full self-start rounded-md border"
            />
          )}
          {dom && (
            <Disclosure summary="DOM">
              <CodeBlock label="DOM" text={dom} />
            </Disclosure>
          )}
        </Section>
      )}
      {files.length > 0 && (
        <Section level={3} title="Changed files">
          <div>
            {files.map(([path, content]) => (
              <Disclosure key={path} summary={<code className="wrap-anywhere">{path}</code>}>
                {typeof content === "string" ? (
                  <CodeBlock label="file" text={content} />
                ) : content && "link" in content ? (
                  <Facts facts={[["Link to", content.link]]} />
                ) : (
                  <Badge>{content === null ? "Deleted" : "Binary file"}</Badge>
                )}
              </Disclosure>
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
