import { graphql, ProblemFields, unwrap } from "@scorecast/client";
import { useState } from "react";
import { countOf, formatTime } from "../lib/format.ts";
import { useAction } from "../lib/use-action.ts";
import { useNow } from "../lib/use-now.ts";
import { useLiveQuery } from "../scorecard/use-live-query.ts";
import {
  Badge,
  Button,
  CodeBlock,
  Disclosure,
  EmptyNote,
  ErrorNotice,
  Table,
  Td,
  Th,
  TimeAgo,
  Tr,
} from "../ui/index.ts";

const Log = graphql(`
  query DeliveryLog($id: ID!, $after: String) {
    webhook(id: $id) {
      deliveries(first: 10, after: $after) {
        nodes { id type summary body status attempts responseStatus error createdAt nextAttemptAt }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);
const Resend = graphql(
  `mutation ResendDelivery($id: ID!) { webhookDeliveryResend(id: $id) { __typename ...ProblemFields } }`,
  [ProblemFields],
);

const statuses = {
  PENDING: { tone: "warn", children: "Waiting" },
  DELIVERED: { tone: "pass", children: "Delivered" },
  FAILED: { tone: "fail", children: "Failed" },
} as const;

export function DeliveryLog({ id, url }: { id: string; url: string }) {
  const [after, setAfter] = useState<string | null>(null);
  const { data, error } = useLiveQuery(Log, { id, after }, String(useNow(2000)), 1000);
  const resend = useAction();
  const sendAgain = (id: string) =>
    resend.run(async (mutate) =>
      unwrap((await mutate(Resend, { id })).webhookDeliveryResend, "WebhookDelivery"),
    );
  const log = data?.webhook?.deliveries;
  if (!log) return <ErrorNotice error={error} />;
  if (log.nodes.length === 0 && !after) return <EmptyNote>Nothing has been sent yet.</EmptyNote>;
  return (
    <>
      <ErrorNotice error={resend.error} />
      <Table label={`Deliveries to ${url}`}>
        <thead>
          <tr>
            <Th>Event</Th>
            <Th>Outcome</Th>
            <Th numeric className="@max-xl:hidden">
              When
            </Th>
            <Th>
              <span className="sr-only">Actions</span>
            </Th>
          </tr>
        </thead>
        <tbody>
          {log.nodes.map((delivery) => (
            <Tr key={delivery.id} className="align-top">
              <Td className="w-1/2 py-2">
                <Disclosure summary={<span className="font-medium text-ink">{delivery.type}</span>}>
                  <CodeBlock label="the body" text={delivery.body ?? delivery.summary} />
                </Disclosure>
                <p className="wrap-anywhere line-clamp-2 text-muted text-xs">{delivery.summary}</p>
              </Td>
              <Td className="w-1/3 py-2">
                <Badge {...statuses[delivery.status]} />
                <p className="wrap-anywhere pt-1 text-muted text-xs">
                  {delivery.attempts > 0 && `${countOf(delivery.attempts, "attempt")}. `}
                  {delivery.error ??
                    (delivery.responseStatus && `Answered ${delivery.responseStatus}.`)}
                  {delivery.error && delivery.nextAttemptAt && (
                    <span className="block">
                      Next: {formatTime(delivery.nextAttemptAt, "medium")}
                    </span>
                  )}
                </p>
              </Td>
              <Td numeric className="py-2 text-muted @max-xl:hidden">
                <TimeAgo at={delivery.createdAt} />
              </Td>
              <Td numeric className="py-1.5">
                {delivery.attempts > 0 && (
                  <Button
                    size="sm"
                    variant="ghost"
                    disabled={resend.busy}
                    onClick={() => sendAgain(delivery.id)}
                  >
                    Send again
                  </Button>
                )}
              </Td>
            </Tr>
          ))}
        </tbody>
      </Table>
      {(after || log.pageInfo.hasNextPage) && (
        <div className="flex justify-end gap-2">
          <Button size="sm" disabled={!after} onClick={() => setAfter(null)}>
            Newest
          </Button>
          <Button
            size="sm"
            disabled={!log.pageInfo.hasNextPage}
            onClick={() => setAfter(log.pageInfo.endCursor)}
          >
            Older
          </Button>
        </div>
      )}
    </>
  );
}
