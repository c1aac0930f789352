import { createOutbound, type Engine, type Identity } from "@scorecast/engine";
import * as oidc from "openid-client";
import type { OidcSettings } from "../settings.ts";

const timeoutMs = 10_000;
const rediscoverMs = 10 * 60_000;

/** What ties the provider's answer to the browser that asked. */
export interface Attempt {
  state: string;
  nonce: string;
  verifier: string;
}

export const newAttempt = (): Attempt => ({
  state: oidc.randomState(),
  nonce: oidc.randomNonce(),
  verifier: oidc.randomPKCECodeVerifier(),
});

/** The authorization code flow of OpenID Connect, with PKCE. */
export function connectProvider({ config: { env } }: Engine, settings: OidcSettings) {
  const { issuer, clientId, clientSecret, groupsClaim } = settings;
  // The operator chose this host, so it may be a private one.
  const outbound = createOutbound({ guard: false, allowHosts: [], env });
  const send: oidc.CustomFetch = async (url, { headers, body }) => {
    const answer = await outbound.request({ url, headers, body: body?.toString(), timeoutMs });
    const pairs = Object.entries(answer.headers).map(([name, value]) => [name, `${value}`]);
    return new Response(answer.text, { status: answer.status, headers: Object.fromEntries(pairs) });
  };

  // At a sign-in, not at the start: keys must keep working while the provider is away.
  let known: { config: oidc.Configuration; until: number } | undefined;
  async function discover(): Promise<oidc.Configuration> {
    if (known && known.until > Date.now()) return known.config;
    const url = new URL(issuer);
    const execute = [oidc.enableNonRepudiationChecks];
    if (url.protocol === "http:") execute.push(oidc.allowInsecureRequests);
    const options = { execute, [oidc.customFetch]: send };
    const config = await oidc.discovery(url, clientId, clientSecret, undefined, options);
    known = { config, until: Date.now() + rediscoverMs };
    return config;
  }

  return {
    /** `afresh` has the provider ask who they are, even if it knows the browser. */
    async signInUrl(callback: string, { state, nonce, verifier }: Attempt, afresh: boolean) {
      const config = await discover();
      // Some providers give groups only for this scope, and others refuse a scope they do not know.
      const groups = config.serverMetadata().scopes_supported?.includes("groups") ? " groups" : "";
      return oidc.buildAuthorizationUrl(config, {
        redirect_uri: callback,
        scope: `openid email profile${groups}`,
        state,
        nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
        code_challenge_method: "S256",
        ...(afresh && { prompt: "login" }),
      });
    },

    /** Trades the code in the callback's address, and checks all that comes back. */
    async identify(callback: URL, { state, nonce, verifier }: Attempt): Promise<Identity> {
      const config = await discover();
      const tokens = await oidc.authorizationCodeGrant(config, callback, {
        expectedState: state,
        expectedNonce: nonce,
        pkceCodeVerifier: verifier,
      });
      // With a nonce expected, the library has refused an answer that has no ID token.
      const token = tokens.claims() as oidc.IDToken;
      const complete = "email_verified" in token && groupsClaim in token;
      const more =
        complete || !config.serverMetadata().userinfo_endpoint
          ? undefined
          : await oidc.fetchUserInfo(config, tokens.access_token, token.sub);
      const claims = { ...more, ...token };
      // From one source, so that one address is never verified by what was said of another.
      const { email, email_verified: verified } =
        "email_verified" in token || !more?.email ? token : more;
      return {
        issuer: token.iss,
        subject: token.sub,
        name: [claims.preferred_username, claims.name].find(isText),
        email: isText(email) ? email : undefined,
        emailVerified: verified === true || verified === "true",
        groups: [claims[groupsClaim]].flat().filter(isText),
      };
    },
  };
}

const isText = (value: unknown): value is string => typeof value === "string" && value !== "";

/** Why the library or the provider refused, without the tokens that its errors carry. */
export function reasonOf(error: unknown): string {
  if (error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError)
    return [error.error, error.error_description].filter(Boolean).join(": ");
  if (error instanceof oidc.WWWAuthenticateChallengeError)
    return error.cause[0]?.parameters.error ?? "the client's credentials were refused";
  if (!(error instanceof Error)) return String(error);
  return error instanceof oidc.ClientError && error.cause instanceof Error
    ? reasonOf(error.cause)
    : error.message;
}
