import undici, { type Dispatcher } from "undici";
import { checkedOrigin, guardedConnector } from "./guard.ts";

export interface Route {
  dispatcher: Dispatcher;
  /** Where the connection goes. It differs from the URL's origin when the guard fixed the address. */
  origin: string;
}

/** The ways out of this process: direct, and through each proxy. Null `allowHosts` is no guard. */
export function createRoutes(allowHosts: readonly string[] | null) {
  const direct = new undici.Agent(allowHosts ? { connect: guardedConnector(allowHosts) } : {});
  const proxies = new Map<string, Dispatcher>();

  return {
    async to(url: URL, proxy: URL | undefined): Promise<Route> {
      if (!proxy) return { dispatcher: direct, origin: url.origin };
      // Many proxies tunnel only to port 443, but only a tunnel can go to an address that was checked.
      const dispatcher =
        proxies.get(proxy.href) ??
        new undici.ProxyAgent({ uri: proxy.href, proxyTunnel: allowHosts !== null });
      proxies.set(proxy.href, dispatcher);
      return { dispatcher, origin: allowHosts ? await checkedOrigin(url, allowHosts) : url.origin };
    },
    close: () => Promise.all([direct, ...proxies.values()].map((agent) => agent.destroy())),
  };
}
