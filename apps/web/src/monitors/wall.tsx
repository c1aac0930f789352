import { Minimize2 } from "lucide-react";
import type { ReactNode } from "react";
import { useHotkeys } from "../lib/use-hotkeys.ts";
import { setUrlState } from "../lib/use-url-state.ts";
import { Card, IconButton } from "../ui/index.ts";
import { PassRateChart } from "./charts.tsx";
import { Headlines } from "./headlines.tsx";
import { Failures } from "./monitor-lists.tsx";
import { MonitorNotices, StateBadge } from "./monitor-notices.tsx";
import type { Monitor, Window } from "./use-monitor.ts";

const leave = () => setUrlState({ wall: null });

/** One screen, to be read from across a room. `data-wall` scales the page and hides its top bar. */
export function Wall(props: {
  monitor: Monitor;
  window: Window | undefined;
  words: string;
  trouble: ReactNode;
}) {
  const { monitor, window } = props;
  useHotkeys({ Escape: leave });
  return (
    <div data-wall className="@container flex min-h-dvh flex-col gap-3 p-4 lg:h-dvh">
      <title>{`${monitor.id} · Scorecast`}</title>
      <div className="flex flex-wrap items-center gap-x-3">
        <h1 className="truncate font-semibold text-xl">{monitor.id}</h1>
        <StateBadge monitor={monitor} />
        <p className="ml-auto whitespace-nowrap text-muted">The last {props.words}</p>
        <IconButton icon={Minimize2} label="Leave the wall view (Esc)" onClick={leave} />
      </div>
      {props.trouble}
      <MonitorNotices monitor={monitor} window={window} brief />
      {window && (
        <>
          <Headlines monitor={monitor} figures={window.figures} large />
          <div className="grid min-h-0 flex-1 gap-3 lg:grid-cols-[2fr_1fr] lg:grid-rows-1">
            <Card className="flex min-h-48 flex-col">
              <h2 className="font-medium text-muted">Pass rate, with 95% intervals</h2>
              <PassRateChart monitor={monitor} window={window} className="flex-1" />
            </Card>
            <div className="flex min-h-0 min-w-0 flex-col gap-1">
              <h2 className="font-medium text-muted">Newest failures</h2>
              <Failures monitor={monitor} />
            </div>
          </div>
        </>
      )}
    </div>
  );
}
