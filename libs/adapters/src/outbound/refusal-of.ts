import { isIP } from "node:net";
import { mayDial, privateAddress } from "./may-dial.ts";
import { hostOf } from "./proxy-for.ts";

/** Why the guard would refuse every call to `url`, where that shows without looking a name up. */
export function refusalOf(url: URL, allowHosts: readonly string[]): string | undefined {
  const { hostname, port } = hostOf(url);
  if (!isIP(hostname) && hostname !== "localhost") return undefined;
  const addresses = isIP(hostname) ? [hostname] : ["127.0.0.1", "::1"];
  const allowed = addresses.some((address) => mayDial({ hostname, port, address }, allowHosts));
  return allowed ? undefined : privateAddress(hostname);
}
