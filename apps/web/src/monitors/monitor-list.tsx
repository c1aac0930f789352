import { graphql } from "@scorecast/client";
import { formatInterval, formatValue } from "@scorecast/core";
import { Plus } from "lucide-react";
import Link from "next/link";
import { formatCount } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import { useNow } from "../lib/use-now.ts";
import { href } from "../lib/use-url-state.ts";
import { kinds, registryHref } from "../registry/kinds.ts";
import { useLiveQuery } from "../scorecard/use-live-query.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  ButtonLink,
  EmptyState,
  ErrorNotice,
  Notice,
  Page,
  PageHeader,
  Table,
  TableSkeleton,
  Td,
  Th,
  Tr,
} from "../ui/index.ts";
import { StateBadge } from "./monitor-notices.tsx";

const Monitors = graphql(`
  query Monitors {
    monitors {
      id version description started firing { subject }
      window(range: DAY) {
        figures { seen scored coverage warnings verdicts { passRate interval { low high } } }
      }
    }
  }
`);

const everyMs = 5000;

export function MonitorList() {
  const { data, error } = useLiveQuery(Monitors, {}, `${useNow(everyMs)}`, 1000);
  const { title, icon, purpose, start, create } = kinds.monitor;
  const add = useViewer().canWrite && (
    <ButtonLink variant="primary" icon={Plus} href={registryHref("monitor", { mode: "new" })}>
      {create}
    </ButtonLink>
  );
  return (
    <Page title={title}>
      <PageHeader
        title={title}
        description={purpose}
        actions={data?.monitors.length ? add : null}
      />
      <ErrorNotice error={error} retry={refresh} />
      {!data && !error && <TableSkeleton />}
      {data?.monitors.length === 0 && (
        <EmptyState icon={icon} title="No monitors yet" action={add}>
          {start}
        </EmptyState>
      )}
      {data && data.monitors.length > 0 && (
        <Table label="Monitors">
          <thead>
            <tr>
              <Th>Monitor</Th>
              <Th>State</Th>
              {["Seen in 24 hours", "Scored", "Coverage", "Pass rate", "95% interval"].map(
                (name) => (
                  <Th key={name} numeric>
                    {name}
                  </Th>
                ),
              )}
              <Th>Version</Th>
            </tr>
          </thead>
          <tbody>
            {data.monitors.map((monitor) => {
              const { seen, scored, coverage, verdicts } = monitor.window.figures;
              return (
                <Tr key={monitor.id}>
                  <Td className="max-w-96 truncate">
                    <Link
                      className="link mr-2 font-medium"
                      href={href("/monitors", { id: monitor.id })}
                    >
                      {monitor.id}
                    </Link>
                    <span className="text-muted">{monitor.description}</span>
                  </Td>
                  <Td>
                    <StateBadge monitor={monitor} />
                  </Td>
                  <Td numeric>{formatCount(seen)}</Td>
                  <Td numeric>{formatCount(scored)}</Td>
                  <Td numeric>{formatValue(coverage, "RATIO")}</Td>
                  <Td numeric className="font-medium">
                    {formatValue(verdicts.passRate, "RATIO")}
                  </Td>
                  <Td numeric className="text-muted">
                    {formatInterval(verdicts.interval, "RATIO")}
                  </Td>
                  <Td>
                    <Link
                      className="link"
                      href={registryHref("monitor", { name: monitor.id, version: monitor.version })}
                    >
                      {monitor.version}
                    </Link>
                  </Td>
                </Tr>
              );
            })}
          </tbody>
        </Table>
      )}
      {data?.monitors.flatMap(({ id, window }) =>
        window.figures.warnings.map((text) => (
          <Notice key={id + text} tone="warn">
            {id}: {text}
          </Notice>
        )),
      )}
    </Page>
  );
}
