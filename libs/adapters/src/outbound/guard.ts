import { promises as dns, lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { NotMeasured } from "@scorecast/core";
import { buildConnector } from "undici";
import { mayDial, namesHost, privateAddress } from "./may-dial.ts";
import { hostOf } from "./proxy-for.ts";

/** Checks the very addresses that the socket gets, so a name cannot resolve one way for the check and another for the call. */
export function guardedConnector(allowHosts: readonly string[]): buildConnector.connector {
  return (options, callback) => {
    const { hostname } = options;
    const port = Number(options.port) || (options.protocol === "https:" ? 443 : 80);
    const allowed = (address: string) => mayDial({ hostname, port, address }, allowHosts);

    // A socket looks nothing up for an IP literal.
    if (isIP(hostname) && !allowed(hostname)) {
      queueMicrotask(() => callback(refusal(hostname), null));
      return;
    }
    const guardedLookup: LookupFunction = (name, lookupOptions, done) =>
      lookup(name, { ...lookupOptions, all: true }, (error, found) => {
        if (error) return done(error, []);
        const usable = found.filter(({ address }) => allowed(address));
        const [first] = usable;
        if (!first) return done(refusal(hostname), []);
        return lookupOptions.all ? done(null, usable) : done(null, first.address, first.family);
      });
    buildConnector({ lookup: guardedLookup })(options, callback);
  };
}

/**
 * The origin to ask a proxy for: an address that passed the check, since the proxy would look a name
 * up anew. Only a host that the operator allows by name is left to the proxy.
 */
export async function checkedOrigin(url: URL, allowHosts: readonly string[]): Promise<string> {
  const { hostname, port } = hostOf(url);
  if (allowHosts.some((entry) => namesHost(entry, { hostname, port, address: hostname })))
    return url.origin;
  const found = await dns.lookup(hostname, { all: true }).catch((error: Error) => {
    error.message +=
      ". A shared server looks up each name before it uses the proxy, unless the name is in SCORECAST_ALLOW_HOSTS";
    throw error;
  });
  const [first] = found
    .filter(({ address }) => mayDial({ hostname, port, address }, allowHosts))
    .sort((a, b) => a.family - b.family);
  if (!first) throw refusal(hostname);
  return `${url.protocol}//${first.family === 6 ? `[${first.address}]` : first.address}:${port}`;
}

function refusal(hostname: string): NotMeasured {
  return new NotMeasured("PROVIDER_ERROR", privateAddress(hostname));
}
