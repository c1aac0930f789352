import { harnessPlaceholders } from "@scorecast/core";
import { Plus, X } from "lucide-react";
import { Button, Field, IconButton, Input } from "../../ui/index.ts";
import { listOf, textOf } from "../spec.ts";

import { KindField, ModelField } from "./ref-fields.tsx";
import { ChoiceField, FieldGroup, JsonField, NumberField, TextField } from "./spec-fields.tsx";
import { useCurrentEditor, useSpecField } from "./use-editor.ts";

const harnessKinds = {
  model: "A model with a prompt",
  command: "A command",
  http: "An HTTP service",
};
const deliveries = {
  "": "The response, or a target",
  sentinel: "JSON after a sentinel line",
  egress: "Pushed to a one-time URL",
};

export function HarnessForm() {
  const { kind, delivery, target } = useCurrentEditor().spec;
  const names = harnessPlaceholders.map((name) => `{{${name}}}`).join(" ");
  return (
    <>
      <FieldGroup title="How it runs" hint={`Templates take ${names}`}>
        <KindField of="harness" options={harnessKinds} />
        {kind === "model" && (
          <>
            <ModelField none="The model that each run names" />
            <TextField path={["system"]} label="System message" rows={2} />
            <TextField
              path={["prompt"]}
              label="Prompt"
              rows={3}
              placeholder="The case's messages, or its task"
            />
            <JsonField
              path={["tools"]}
              label="Tools"
              placeholder='[{"name": "refund", "description": "…", "parameters": {"type": "object"}}]'
            />
          </>
        )}
        {kind === "command" && <Command />}
        {kind === "http" && (
          <>
            <TextField
              path={["url"]}
              label="URL"
              placeholder="https://example.com/answer"
              hint="Each case is a POST."
            />
            <JsonField path={["body"]} label="Body" placeholder='{"question": "{{task}}"}' />
            <JsonField
              path={["headers"]}
              label="Headers"
              placeholder='{"Authorization": {"secret": "AGENT_TOKEN"}}'
            />
            <TextField
              path={["answerPath"]}
              label="Answer path"
              placeholder="choices.0.text"
              hint="Where the answer is in the JSON reply, or in each event of a stream."
            />
            <TextField
              path={["contextPath"]}
              label="Context path"
              placeholder="sources"
              hint="Where the retrieved passages are: each text, or with an id and a text."
            />
            <TextField
              path={["tracePath"]}
              label="Trace path"
              placeholder="messages"
              hint="Where the trace events or chat messages are."
            />
          </>
        )}
      </FieldGroup>
      <FieldGroup title="How the output comes back">
        <div className="grid gap-3 @md:grid-cols-2">
          {kind !== "model" && (
            <ChoiceField
              path={["delivery"]}
              label="Delivery"
              options={
                delivery === "reference" ? { ...deliveries, reference: "Reference" } : deliveries
              }
            />
          )}
          {kind !== "model" && (target || !delivery || delivery === "reference") && (
            <TextField
              path={["target"]}
              label="Target"
              placeholder="None: the response is the output"
              hint="A URL, or a file where it ran."
            />
          )}
          <NumberField path={["timeoutSec"]} label="Timeout in seconds" />
        </div>
      </FieldGroup>
    </>
  );
}

function Command() {
  const { spec, set } = useCurrentEditor();
  const parts = spec.command === undefined ? [""] : listOf(spec.command);
  return (
    <div className="space-y-3">
      {[...parts.keys()].map((place) => (
        <CommandPart key={place} place={place} />
      ))}
      <div className="flex items-center gap-3">
        <Button size="sm" icon={Plus} onClick={() => set(["command"], [...parts, ""])}>
          Add argument
        </Button>
        <span className="text-muted text-xs">
          No shell: each argument is passed as it is, without quotes.
        </span>
      </div>
    </div>
  );
}

function CommandPart({ place }: { place: number }) {
  const { value, set, error } = useSpecField(["command", place]);
  const label = place === 0 ? "Program" : `Argument ${place}`;
  return (
    <div className="flex items-start gap-2">
      <Field label={label} className="flex-1" error={error}>
        <Input
          className="font-mono"
          spellCheck={false}
          placeholder={place === 0 ? "python3" : undefined}
          value={textOf(value)}
          onChange={({ target }) => set(target.value)}
        />
      </Field>
      {place > 0 && (
        <IconButton
          icon={X}
          label={`Remove argument ${place}`}
          className="mt-5.5"
          onClick={() => set(undefined)}
        />
      )}
    </div>
  );
}
