import { closeItem, openItem } from "../lib/drawer-state.ts";
import { paramsNow, useUrlState } from "../lib/use-url-state.ts";
import { TraceDrawer } from "./trace-drawer.tsx";

/** The drawer of the trace that the address names, which steps through `traces`. */
export function OpenTrace({ traces }: { traces: readonly { id: string }[] }) {
  const openId = useUrlState()[0].get("trace");
  function step(by: 1 | -1) {
    const from = paramsNow().get("trace");
    const next = traces[traces.findIndex(({ id }) => id === from) + by];
    if (next) openItem({ trace: next.id });
  }
  return openId && <TraceDrawer id={openId} onStep={step} onClose={() => closeItem("trace")} />;
}
