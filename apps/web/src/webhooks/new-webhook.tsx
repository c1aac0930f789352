import { graphql, unwrap } from "@scorecast/client";
import { CreateWebhook } from "@scorecast/client/operations/settings";
import { useState } from "react";
import { useQuery } from "urql";
import {
  ActionDialog,
  Button,
  Checkbox,
  CodeBlock,
  Dialog,
  Field,
  Input,
  Select,
} from "../ui/index.ts";

const EventTypes = graphql(`query EventTypes { webhookEventTypes }`);

export function NewWebhookDialog(props: {
  onSecret: (secret: string) => void;
  onClose: () => void;
}) {
  const types = useQuery({ query: EventTypes })[0].data?.webhookEventTypes ?? [];
  const [url, setUrl] = useState("");
  const [format, setFormat] = useState<"" | "STANDARD" | "SLACK">("");
  const [unwanted, setUnwanted] = useState<string[]>([]);
  const events = unwanted.length > 0 ? types.filter((type) => !unwanted.includes(type)) : null;
  return (
    <ActionDialog
      title="New webhook"
      description="Scorecast posts each event to this address."
      submit="Create webhook"
      disabled={events?.length === 0}
      onClose={props.onClose}
      action={async (mutate) => {
        const { webhookCreate } = await mutate(CreateWebhook, {
          url,
          format: format || null,
          events,
        });
        const { secret, webhook } = unwrap(webhookCreate, "WebhookCreated");
        // Slack checks no signature.
        if (webhook.format !== "SLACK") props.onSecret(secret);
      }}
    >
      <Field label="Address" name="url" hint="Your own service, or an incoming webhook of Slack.">
        <Input
          required
          inputMode="url"
          placeholder="https://"
          value={url}
          onChange={({ target }) => setUrl(target.value)}
        />
      </Field>
      <Field label="Body">
        <Select value={format} onChange={({ target }) => setFormat(target.value as typeof format)}>
          <option value="">As suits the address</option>
          <option value="STANDARD">JSON event</option>
          <option value="SLACK">Slack message</option>
        </Select>
      </Field>
      <fieldset className="flex flex-col">
        <legend className="mb-1.5 font-medium text-xs">Events</legend>
        {types.map((type) => (
          <Checkbox
            key={type}
            label={type}
            checked={!unwanted.includes(type)}
            onChange={({ target }) =>
              setUnwanted(
                target.checked ? unwanted.filter((it) => it !== type) : [...unwanted, type],
              )
            }
          />
        ))}
      </fieldset>
    </ActionDialog>
  );
}

export function SecretDialog({ secret, onClose }: { secret: string; onClose: () => void }) {
  return (
    <Dialog
      insistent
      title="The webhook's secret"
      description="Copy it now: it is not shown again. With it and a Standard Webhooks library, the receiver checks that an event came from here."
      onClose={onClose}
      footer={
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      }
    >
      <CodeBlock label="the secret" text={secret} />
    </Dialog>
  );
}
