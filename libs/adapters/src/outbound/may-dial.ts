import ipaddr from "ipaddr.js";

export interface Dial {
  /** The host as the URL has it: a name or an IP literal. */
  hostname: string;
  port: number;
  /** The IP address that the socket is about to connect to. */
  address: string;
}

/**
 * The guard's rule: a public address, or one that the operator allows. An entry of `allowHosts` is
 * a name or an address, optionally with a port, or a range such as `10.1.0.0/16`.
 */
export function mayDial(dial: Dial, allowHosts: readonly string[]): boolean {
  if (!ipaddr.isValid(dial.address)) return false;
  // `process` unwraps ::ffff:a.b.c.d, which reaches the IPv4 host.
  const address = ipaddr.process(dial.address);
  return isPublic(address) || allowHosts.some((entry) => namesHost(entry, dial));
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const globalIpv6 = ipaddr.parseCIDR("2000::/3");

function isPublic(address: Address): boolean {
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(globalIpv6));
}

/** Whether an entry of a list of hosts covers a dial. Its `address` is a name if none is known. */
export function namesHost(given: string, dial: Dial): boolean {
  const { hostname, port } = dial;
  const entry = given.trim();
  const address = ipaddr.isValid(dial.address) ? ipaddr.process(dial.address) : undefined;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return range[0].kind() === address?.kind() && address.match(range);
  }
  const withPort = ipaddr.isValid(entry) ? null : /^(.+):(\d+)$/.exec(entry);
  if (withPort && Number(withPort[2]) !== port) return false;
  const host = (withPort?.[1] ?? entry).replace(/^\[|\]$/g, "").toLowerCase();
  return ipaddr.isValid(host)
    ? ipaddr.process(host).toString() === address?.toString()
    : host === hostname.toLowerCase();
}

export const privateAddress = (hostname: string) =>
  `${hostname} is a private address, which a shared server does not call. The operator can allow it in SCORECAST_ALLOW_HOSTS.`;
