import { randomBytes } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isIPv4 } from "node:net";
import { join, resolve } from "node:path";
import { InvalidSpec, InvalidState } from "@scorecast/core";
import { createDataFolder } from "@scorecast/store/embedded";

type Env = Record<string, string | undefined>;

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  groupsClaim: string;
}

export interface Settings {
  mode: "personal" | "shared";
  dataDir: string;
  /** Undefined for the embedded database. */
  databaseUrl: string | undefined;
  adminKey: string;
  secretKey: Buffer;
  /** Undefined without single sign-on. */
  oidc: OidcSettings | undefined;
  allowHosts: string[];
  /** The address that others reach this installation at, where that is not the one it listens on. */
  publicUrl: string | undefined;
  retentionDays: number | undefined;
  workerTimeoutMs: number | undefined;
  requestsPerSecond: number;
  subscriptionsPerKey: number;
  logLevel: string | undefined;
  env: Env;
  /** The web app's static files. */
  webDir: string;
  /** A migrated database that a new data folder starts from. */
  databaseTemplate: string | undefined;
}

/** What the command line says. */
export interface Overrides {
  shared?: boolean | undefined;
  host?: string | undefined;
}

const logLevels = ["debug", "info", "warn", "error", "silent"];
const bundled = !import.meta.url.endsWith(".ts");
const dist = bundled ? import.meta.dirname : join(import.meta.dirname, "../../../dist");

/** Reads and checks every setting. Keys that are not set are made once and kept in the data folder. */
export function readSettings(env: Env, { shared, host = "localhost" }: Overrides = {}): Settings {
  // A message never repeats the value, which may be a secret.
  function read(
    name: string,
    valid: (value: string) => boolean,
    remedy: string,
  ): string | undefined {
    const value = env[name]?.trim() || undefined;
    if (value !== undefined && !valid(value)) throw InvalidSpec.at(name, remedy);
    return value;
  }
  function positive(name: string, most: number, kind: "number" | "whole number" = "number") {
    const form = kind === "number" ? /^\d*\.?\d+$/ : /^\d+$/;
    const valid = (value: string) => form.test(value) && Number(value) > 0 && Number(value) <= most;
    const value = read(name, valid, `Expected a ${kind} above 0, and at most ${most}.`);
    return value === undefined ? undefined : Number(value);
  }

  const dataDir = resolve(env.SCORECAST_DATA_DIR || ".scorecast");
  const databaseUrl = read(
    "SCORECAST_DATABASE_URL",
    (value) =>
      /^postgres(ql)?:\/\//.test(value) && URL.canParse(value.replace("@/", "@localhost/")),
    "Expected postgres://user:password@host:5432/database, with special characters percent-encoded.",
  );
  const adminKey = read(
    "SCORECAST_ADMIN_KEY",
    (value) => /^[\x21-\x7e]+$/.test(value),
    "A key travels in an HTTP header: use ASCII letters, digits and punctuation, with no spaces.",
  );
  const makeSecretKey = "Make one with: openssl rand -base64 32";
  const secretKey = read(
    "SCORECAST_SECRET_KEY",
    is32Bytes,
    `Expected 32 bytes in base64. ${makeSecretKey}`,
  );
  if (databaseUrl && !secretKey) {
    throw InvalidSpec.at(
      "SCORECAST_SECRET_KEY",
      `Required with SCORECAST_DATABASE_URL, and the same for every server and worker. ${makeSecretKey}`,
    );
  }
  const allowHosts = read(
    "SCORECAST_ALLOW_HOSTS",
    (value) => !value.includes("://"),
    "Expected hosts without http://, separated by commas, such as llm.internal,10.0.0.5.",
  );
  const publicUrl = read(
    "SCORECAST_PUBLIC_URL",
    (value) => /^https?:\/\/[^/?#@]+\/?$/.test(value) && URL.canParse(value),
    "Expected an address with no path, such as https://scorecast.example.com.",
  );
  const issuer = read(
    "SCORECAST_OIDC_ISSUER",
    isIssuer,
    "Expected the provider's issuer, such as https://login.example.com, without /.well-known/…. Only a loopback address may use http.",
  );
  const clientId = env.SCORECAST_OIDC_CLIENT_ID?.trim();
  const clientSecret = env.SCORECAST_OIDC_CLIENT_SECRET?.trim();
  const groupsClaim = env.SCORECAST_OIDC_GROUPS_CLAIM?.trim() || "groups";
  const oidc = issuer &&
    clientId &&
    clientSecret && { issuer, clientId, clientSecret, groupsClaim };
  if (!oidc && (issuer || clientId || clientSecret)) {
    throw InvalidSpec.at(
      !issuer
        ? "SCORECAST_OIDC_ISSUER"
        : !clientId
          ? "SCORECAST_OIDC_CLIENT_ID"
          : "SCORECAST_OIDC_CLIENT_SECRET",
      "Single sign-on needs the issuer, the client's id and its secret. Set all three, or none.",
    );
  }
  const workerTimeoutSec = positive("SCORECAST_WORKER_TIMEOUT_SEC", 86_400);

  return {
    mode: shared || databaseUrl || oidc || !isLoopback(host) ? "shared" : "personal",
    dataDir,
    databaseUrl,
    oidc: oidc || undefined,
    allowHosts: allowHosts?.split(/[\s,]+/).filter(Boolean) ?? [],
    publicUrl: publicUrl && new URL(publicUrl).origin,
    retentionDays: positive("SCORECAST_RETENTION_DAYS", 36_500),
    workerTimeoutMs: workerTimeoutSec && workerTimeoutSec * 1000,
    requestsPerSecond: positive("SCORECAST_REQUESTS_PER_SECOND", 1e9) ?? 1000,
    subscriptionsPerKey: positive("SCORECAST_SUBSCRIPTIONS_PER_KEY", 1e9, "whole number") ?? 2000,
    logLevel: read(
      "SCORECAST_LOG_LEVEL",
      (value) => logLevels.includes(value),
      `Expected one of ${logLevels.join(", ")}.`,
    ),
    env,
    webDir: join(dist, "web"),
    databaseTemplate: bundled ? join(dist, "database.tgz") : undefined,
    // Last, so that a wrong setting leaves no folder behind.
    adminKey: adminKey ?? keptKey(dataDir, "admin-key"),
    secretKey: Buffer.from(secretKey ?? keptKey(dataDir, "secret-key"), "base64"),
  };
}

function is32Bytes(base64: string): boolean {
  return /^[\w+/-]{43}=?$/.test(base64);
}

function isIssuer(value: string): boolean {
  const url = URL.parse(value);
  if (!url || url.search || url.hash || url.pathname.includes("/.well-known/")) return false;
  return url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url.hostname));
}

function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || (isIPv4(host) && host.startsWith("127."));
}

/** 32 random bytes in base64url, made on first use. Commands that start at once get the same. */
function keptKey(dataDir: string, name: string): string {
  const file = join(dataDir, name);
  if (!existsSync(file)) {
    createDataFolder(dataDir);
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, `${randomBytes(32).toString("base64url")}\n`, {
      mode: 0o600,
      flush: true,
    });
    try {
      linkSync(draft, file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    } finally {
      rmSync(draft);
    }
  }
  const key = readFileSync(file, "utf8").trim();
  if (Buffer.from(key, "base64").length !== 32) {
    throw new InvalidState(`${file} is damaged. Restore it, or delete it to have a new key made.`);
  }
  return key;
}
