import type { Client, RunInput } from "@scorecast/client";
import { parseRef } from "@scorecast/core";
import { beside, type Source, wrongAt } from "./source.ts";
import { sharedReading, uploadTable } from "./upload-tables.ts";

/** The eval file's `run.against` as the API takes it. A table is uploaded. */
export async function againstInput(client: Client, source: Source): Promise<RunInput["against"]> {
  const { run, datasets = [] } = source.spec;
  if (!run?.against) return undefined;
  const { scorecard, file } = run.against;
  if (scorecard !== undefined) return { scorecard };

  const wanted = run.dataset && parseRef(run.dataset).name;
  const own = file ? undefined : datasets.find(({ id }) => !wanted || id === wanted);
  const path = file ?? own?.file;
  if (!path)
    throw wrongAt(
      source,
      "run.against",
      'The dataset has no file here to take the column from. Give a "file".',
    );
  const upload = await uploadTable(client, source, {
    filename: beside(source, path),
    // Read as cases too, the dataset's own file gives its outputs the ids that its cases have.
    as: own ? "both" : "outputs",
    ...sharedReading(own, run.against),
  });
  return { outputsUpload: upload.id };
}
