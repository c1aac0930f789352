import { type ResultOf, unwrap } from "@scorecast/client";
import { DeleteWebhook, TestWebhook, Webhooks } from "@scorecast/client/operations/settings";
import { Lock, Plus, Send, Trash2, Webhook } from "lucide-react";
import { useState } from "react";
import { countOf } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import { useAction } from "../lib/use-action.ts";
import { useNow } from "../lib/use-now.ts";
import { useLiveQuery } from "../scorecard/use-live-query.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  ActionDialog,
  Badge,
  Button,
  Card,
  EmptyState,
  ErrorNotice,
  Facts,
  IconButton,
  Notice,
  Page,
  PageHeader,
  Section,
  TableSkeleton,
  TimeAgo,
} from "../ui/index.ts";
import { DeliveryLog } from "./delivery-log.tsx";
import { NewWebhookDialog, SecretDialog } from "./new-webhook.tsx";

export function WebhooksPage() {
  const { viewer, isAdmin } = useViewer();
  const [creating, setCreating] = useState(false);
  const [secret, setSecret] = useState<string | null>(null);
  return (
    <Page narrow title="Webhooks">
      <PageHeader
        title="Webhooks"
        parent={{ href: "/settings", label: "Settings" }}
        description="Tell Slack or another service when a run ends, a tag moves or a monitor raises an alert."
        actions={
          isAdmin && (
            <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
              New webhook
            </Button>
          )
        }
      />
      {viewer && !isAdmin && <EmptyState icon={Lock} title="Only an admin can see webhooks" />}
      {isAdmin && <WebhookList />}
      {creating && <NewWebhookDialog onSecret={setSecret} onClose={() => setCreating(false)} />}
      {secret && !creating && <SecretDialog secret={secret} onClose={() => setSecret(null)} />}
    </Page>
  );
}

function WebhookList() {
  const { data, error } = useLiveQuery(Webhooks, {}, String(useNow(2000)), 1000);
  return (
    <>
      <ErrorNotice error={error} retry={refresh} />
      {!data && !error && <TableSkeleton />}
      {data?.webhooks.length === 0 && (
        <EmptyState icon={Webhook} title="No webhooks yet" command="scorecast webhook create <url>">
          Each event is signed, and sent again until the receiver takes it.
        </EmptyState>
      )}
      {data?.webhooks.map((webhook) => (
        <WebhookCard key={webhook.id} webhook={webhook} />
      ))}
    </>
  );
}

function WebhookCard({ webhook }: { webhook: ResultOf<typeof Webhooks>["webhooks"][number] }) {
  const { id, url, pending } = webhook;
  const test = useAction();
  const [tested, setTested] = useState<{ responseStatus: number | null; error: string | null }>();
  const [deleting, setDeleting] = useState(false);
  const sendTest = () =>
    test.run(async (mutate) => {
      setTested(undefined);
      setTested(unwrap((await mutate(TestWebhook, { id })).webhookTest, "WebhookDelivery"));
    });
  return (
    <Card>
      <Section
        title={<span className="wrap-anywhere">{url}</span>}
        actions={
          <>
            {pending > 0 && <Badge tone="warn">{countOf(pending, "event")} waiting</Badge>}
            <Button icon={Send} busy={test.busy} onClick={sendTest}>
              Send test
            </Button>
            <IconButton icon={Trash2} label={`Delete ${url}`} onClick={() => setDeleting(true)} />
          </>
        }
      >
        <Facts
          facts={[
            ["Events", webhook.events?.join(", ") ?? "all"],
            ["Body", webhook.format === "SLACK" ? "Slack message" : "JSON event"],
            ["Created", <TimeAgo key="at" at={webhook.createdAt} />],
            ["By", webhook.createdBy],
          ]}
        />
        <ErrorNotice error={test.error} />
        {tested && (
          <Notice
            tone={tested.error ? "fail" : "pass"}
            title={tested.error ? "The test was not delivered" : "The test was delivered"}
          >
            {tested.error ?? `The receiver answered ${tested.responseStatus}.`}
          </Notice>
        )}
        <DeliveryLog id={id} url={url} />
      </Section>
      {deleting && (
        <ActionDialog
          danger
          title="Delete this webhook?"
          description={`Nothing more is sent to ${url}, not even what is waiting. Its log goes too.`}
          submit="Delete webhook"
          onClose={() => setDeleting(false)}
          action={async (mutate) =>
            unwrap((await mutate(DeleteWebhook, { id })).webhookDelete, "WebhookDeleted")
          }
        />
      )}
    </Card>
  );
}
