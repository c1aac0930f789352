import { NotMeasured, protocols, type SecretReader } from "@scorecast/core";
import { findSecret, type SecretRow } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { decryptSecret } from "./secret-cipher.ts";
import { commandOrigin } from "./secrets.ts";

/** One workspace's own secrets. Those of `_shared` are never a fallback. */
export function secretReader({ db, config }: Engine, workspaceId: string): SecretReader {
  const personal = config.mode === "personal";

  function reveal(name: string, secret: SecretRow | null): string | undefined {
    if (secret) return decryptSecret(config.secretKey, secret);
    return (personal && Object.hasOwn(config.env, name) && config.env[name]) || undefined;
  }

  const setting = async (name: string) => reveal(name, await findSecret(db, workspaceId, name));

  /** A provider's key goes to that provider, and a secret of another name to any provider. */
  async function defaultOrigins(name: string): Promise<(string | undefined)[]> {
    const all = Object.values(protocols);
    const own = all.filter(({ secret }) => secret === name);
    return Promise.all(
      (own.length > 0 ? own : all).map(async ({ baseUrl, baseUrlSetting }) => {
        const moved = baseUrlSetting && (await setting(baseUrlSetting));
        return URL.parse(moved || baseUrl)?.origin;
      }),
    );
  }

  return {
    setting,
    async read(name, origin) {
      const secret = await findSecret(db, workspaceId, name);
      const value = reveal(name, secret);
      if (personal || !secret) return value;
      const target = origin ?? commandOrigin;
      const allowed = secret.origins.length > 0 ? secret.origins : await defaultOrigins(name);
      if (allowed.includes(target)) return value;
      throw new NotMeasured(
        "SECRET_MISSING",
        `The secret ${name} may not go to ${origin ?? "a command harness"}. An admin can allow that with "scorecast secret set ${name} --origin ${target}".`,
      );
    },
  };
}
