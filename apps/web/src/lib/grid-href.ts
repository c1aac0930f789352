import { href } from "./use-url-state.ts";

export const gridHref = (ids: readonly string[]) => href("/grid", { ids: ids.join() });
