"use client";

import { useUrlState } from "../../lib/use-url-state.ts";
import { MonitorList } from "../../monitors/monitor-list.tsx";
import { MonitorPage } from "../../monitors/monitor-page.tsx";

export default function Route() {
  const id = useUrlState()[0].get("id");
  return id ? <MonitorPage key={id} id={id} /> : <MonitorList />;
}
