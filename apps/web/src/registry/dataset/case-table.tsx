import { type CaseSpec, taskOf } from "@scorecast/core";
import { reveal, Table, Td, Th, Tr } from "../../ui/index.ts";
import { listOf, type Spec, specOf, textOf } from "../spec.ts";

const start = (text: unknown) => String(text ?? "").slice(0, 240);

const restOf = ({ tags, metadata }: Spec) =>
  [
    ...listOf(tags),
    ...Object.entries(specOf(metadata)).map(([name, value]) => `${name}: ${textOf(value)}`),
  ].join(", ");

export function CaseTable(props: {
  label: string;
  cases: Spec[];
  open?: Spec;
  onOpen?: (id: string) => void;
}) {
  const { cases, onOpen } = props;
  const idLength = Math.max(2, ...cases.map(({ id }) => String(id).length));
  const hasRest = cases.some(restOf);
  return (
    <Table label={props.label} className="min-w-md table-fixed">
      <thead>
        <tr>
          <Th style={{ width: Math.min(176, 40 + 7.25 * idLength) }}>Id</Th>
          <Th className="w-2/5">Task</Th>
          <Th>Expected</Th>
          {hasRest && <Th className="@max-2xl:hidden">Tags and metadata</Th>}
        </tr>
      </thead>
      <tbody>
        {cases.map((item) => {
          const id = String(item.id);
          const selected = item === props.open;
          return (
            <Tr
              key={id}
              ref={selected ? reveal : undefined}
              selected={selected}
              className={onOpen && "cursor-pointer"}
              onClick={() => onOpen?.(id)}
            >
              <Td className="truncate font-mono text-xs">
                {onOpen ? (
                  <button
                    type="button"
                    aria-current={selected}
                    title={id}
                    className="block max-w-full truncate -outline-offset-1"
                  >
                    {id}
                  </button>
                ) : (
                  id
                )}
              </Td>
              <Td className="truncate">{start(taskOf(item as CaseSpec))}</Td>
              <Td className="truncate">{start(item.expected)}</Td>
              {hasRest && (
                <Td className="truncate text-muted @max-2xl:hidden">{start(restOf(item))}</Td>
              )}
            </Tr>
          );
        })}
      </tbody>
    </Table>
  );
}
