import { graphql } from "@scorecast/client";
import { Activity, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { useQuery } from "urql";
import { countOf, formatCount } from "../lib/format.ts";
import { refresh, refreshQuery } from "../lib/refresh.ts";
import {
  Badge,
  EmptyNote,
  ErrorNotice,
  PlainTable,
  Section,
  TableSkeleton,
  Td,
  Tr,
} from "../ui/index.ts";

const Runtimes = graphql(`query Runtimes { runtimes { name workers { id slots } } }`);

export function RuntimesSection() {
  const [{ data, error, operation }] = useQuery({ query: Runtimes });
  const key = operation?.key;
  // Workers come and go unannounced.
  useEffect(() => {
    const timer = setInterval(() => key && refreshQuery(key), 5000);
    return () => clearInterval(timer);
  }, [key]);
  return (
    <Section
      title="Runtimes"
      description={
        <>
          Named pools of workers. Add one with{" "}
          <code className="text-xs">scorecast worker --runtime NAME</code>.
        </>
      }
    >
      <ErrorNotice error={error} retry={refresh} />
      {!data && !error && <TableSkeleton rows={1} />}
      {data?.runtimes.length === 0 && (
        <EmptyNote>
          No worker has started yet, so scorecards would wait. Start one with that command.
        </EmptyNote>
      )}
      {data && data.runtimes.length > 0 && (
        <PlainTable label="Runtimes" columns={["Name", "State", ">Slots"]}>
          {data.runtimes.map(({ name, workers }) => (
            <Tr key={name}>
              <Td className="w-2/5 max-w-0 truncate font-medium">{name}</Td>
              <Td>
                {workers.length > 0 ? (
                  <Badge tone="pass" icon={Activity}>
                    {countOf(workers.length, "worker")} alive
                  </Badge>
                ) : (
                  <Badge tone="warn" icon={TriangleAlert}>
                    No worker: runs wait
                  </Badge>
                )}
              </Td>
              <Td numeric>{formatCount(workers.reduce((sum, { slots }) => sum + slots, 0))}</Td>
            </Tr>
          ))}
        </PlainTable>
      )}
    </Section>
  );
}
