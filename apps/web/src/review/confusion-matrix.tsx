import clsx from "clsx";
import { formatCount } from "../lib/format.ts";
import { Table, Td, Th } from "../ui/index.ts";

/** People's labels down the side, the metric's across the top. */
export function ConfusionMatrix(props: {
  classes: string[];
  /** Every pair of classes, row by row. */
  confusion: { label: string; predicted: string; count: number }[];
}) {
  return (
    <Table label="Confusion matrix" className="h-full">
      <thead>
        <tr>
          <Th className="font-semibold text-ink! text-sm!">Confusion matrix</Th>
          {props.classes.map((name) => (
            <Th key={name} className="text-center">
              Scored {name}
            </Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {props.classes.map((name) => (
          <tr key={name} className="border-t">
            <Th scope="row">Labelled {name}</Th>
            {props.confusion
              .filter(({ label }) => label === name)
              .map(({ predicted, count }) => (
                <Td
                  key={predicted}
                  className={clsx(
                    "border-l text-center font-medium text-base tabular-nums",
                    count === 0 && "text-muted",
                    count > 0 &&
                      (predicted === name ? "bg-pass-soft text-pass" : "bg-fail-soft text-fail"),
                  )}
                >
                  {formatCount(count)}
                </Td>
              ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
