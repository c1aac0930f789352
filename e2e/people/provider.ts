import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
// @ts-expect-error: it has no types
import Provider from "oidc-provider";

type Claims = Record<string, unknown>;

/** The little that is used of a Koa context. */
interface Context {
  path: string;
  query: { account?: string };
  body: unknown;
  respond: boolean;
  req: http.IncomingMessage;
  res: http.ServerResponse;
}

const client = { client_id: "scorecast", client_secret: "a-made-up-secret" };
const form = '<!doctype html><form><input name="account" aria-label="Account"><button>Log in';

/**
 * A real OpenID provider with a log-in form that asks only for an account. Unless `accounts` says
 * otherwise, `ann` has the verified address ann@example.com, and no groups.
 */
export async function startProvider(tls?: https.ServerOptions) {
  const server = tls ? https.createServer(tls) : http.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  // To a browser, localhost is another site than 127.0.0.1.
  const issuer = tls ? `https://localhost:${port}` : `http://127.0.0.1:${port}`;
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

  function forged(token: string, changes: Claims): string {
    const [header, payload = ""] = token.split(".");
    const claims = { ...JSON.parse(Buffer.from(payload, "base64url").toString()), ...changes };
    const signed = `${header}.${Buffer.from(JSON.stringify(claims)).toString("base64url")}`;
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }

  const handle = {
    issuer,
    env: {
      SCORECAST_OIDC_ISSUER: issuer,
      SCORECAST_OIDC_CLIENT_ID: client.client_id,
      SCORECAST_OIDC_CLIENT_SECRET: client.client_secret,
    },
    accounts: {} as Record<string, Claims>,
    /** Claims to put in each ID token, which is then signed again with the provider's own key. */
    tamper: undefined as Claims | undefined,
    serve,
    close: () => server.close().closeAllConnections(),
  };

  /** Starts to answer, for the Scorecast at `site`. */
  function serve(site: string): void {
    const provider = new Provider(issuer, {
      clients: [{ ...client, redirect_uris: [`${site}/api/sso/callback`] }],
      jwks: { keys: [privateKey.export({ format: "jwk" })] },
      cookies: { keys: ["made-up"] },
      claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      // Its own pages would load a font from the web.
      features: { devInteractions: { enabled: false } },
      renderError: (context: Context, error: object) => Object.assign(context, { body: error }),
      findAccount: (_: Context, sub: string) => ({
        accountId: sub,
        claims: () => ({
          sub,
          email: `${sub}@example.com`,
          email_verified: true,
          ...handle.accounts[sub],
        }),
      }),
    });
    provider.use(async (context: Context, next: () => Promise<void>) => {
      if (!context.path.startsWith("/interaction/")) {
        await next();
        const tokens = context.body as { id_token?: string } | undefined;
        if (handle.tamper && tokens?.id_token)
          tokens.id_token = forged(tokens.id_token, handle.tamper);
        return;
      }
      const { account: accountId } = context.query;
      context.body = form;
      if (!accountId) return;
      const grant = new provider.Grant({ accountId, clientId: client.client_id });
      grant.addOIDCScope("openid email profile groups");
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      context.respond = false;
      await provider.interactionFinished(context.req, context.res, result);
    });
    server.on("request", provider.callback());
  }
  return handle;
}

/** Goes through single sign-on with no browser. Answers with the session, which serves as a key. */
export async function signInAs(site: string, account: string): Promise<string> {
  const cookies = new Map<string, string>();
  for (let url = new URL("/api/sso/start", site); url.pathname !== "/"; ) {
    if (url.pathname.startsWith("/interaction/")) url.searchParams.set("account", account);
    const headers = { cookie: [...cookies.values()].join("; ") };
    const response = await fetch(url, { headers, redirect: "manual" });
    for (const line of response.headers.getSetCookie())
      cookies.set(line.split("=")[0] ?? "", line.split(";")[0] ?? "");
    const next = response.headers.get("location");
    if (!next) throw new Error(`${url.pathname}: ${await response.text()}`);
    url = new URL(next, url);
  }
  return /scs_\w+/.exec([...cookies.values()].join())?.[0] ?? "";
}
