import Link from "next/link";
import type { ComponentProps } from "react";
import { href } from "../lib/use-url-state.ts";

/** Not prefetched, as a list holds many. */
export function ScorecardLink({ id, ...rest }: ComponentProps<"a"> & { id: string }) {
  return <Link href={href("/scorecard", { id })} prefetch={false} {...rest} />;
}
