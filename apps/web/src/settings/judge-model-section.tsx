import { unwrap } from "@scorecast/client";
import { SetJudgeModel } from "@scorecast/client/operations/settings";
import { type FormEvent, useState } from "react";
import { useAction } from "../lib/use-action.ts";
import { ModelPicker } from "../registry/model-picker.tsx";
import { useViewer } from "../shell/viewer.tsx";
import { Button, Card, Section } from "../ui/index.ts";

export function JudgeModelSection({ editable }: { editable: boolean }) {
  const stored = useViewer().viewer?.workspace.defaultJudgeModel ?? "";
  const [chosen, setChosen] = useState<string | null>(null);
  const { run, busy, error, reset } = useAction();
  const model = chosen ?? stored;
  const save = (event: FormEvent) => {
    event.preventDefault();
    run(async (mutate) => {
      unwrap((await mutate(SetJudgeModel, { model })).workspaceUpdate, "Workspace");
    });
  };
  return (
    <Section
      title="Default judge model"
      description="Used by an inline judge when its run names no judge model. Without one, it is skipped."
    >
      <Card>
        {editable ? (
          <form onSubmit={save} onChange={reset} className="flex flex-wrap items-start gap-2">
            <div className="max-w-xl flex-1 basis-56">
              <ModelPicker
                label="Model"
                none="None"
                value={model}
                onChange={setChosen}
                error={error?.issues[0]?.message}
              />
            </div>
            <Button type="submit" className="mt-5.5" busy={busy} disabled={model === stored}>
              {chosen === stored ? "Saved" : "Save"}
            </Button>
          </form>
        ) : (
          <p className="wrap-anywhere">{stored || "None. An admin can choose one."}</p>
        )}
      </Card>
    </Section>
  );
}
