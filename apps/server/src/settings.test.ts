import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { tempFolder } from "../../../e2e/support/temp-folder.ts";
import { readSettings } from "./settings.ts";

const folder = tempFolder();
afterAll(folder.remove);
const dataDir = join(folder.path, "data");
const read = (env, overrides) => readSettings({ SCORECAST_DATA_DIR: dataDir, ...env }, overrides);
const secretKey = Buffer.alloc(32, 251).toString("base64");
const onServer = { SCORECAST_DATABASE_URL: "postgres://db/evals", SCORECAST_SECRET_KEY: secretKey };
const oidc = {
  SCORECAST_OIDC_ISSUER: "https://login.example.com/team",
  SCORECAST_OIDC_CLIENT_ID: "id",
  SCORECAST_OIDC_CLIENT_SECRET: "secret",
};

test("keys are made once, kept private, and give way to the environment", () => {
  const first = read({});
  expect(first.secretKey).toHaveLength(32);
  expect(read({ SCORECAST_ADMIN_KEY: "" })).toMatchObject({
    adminKey: first.adminKey,
    secretKey: first.secretKey,
  });
  expect(statSync(join(dataDir, "admin-key")).mode & 0o777).toBe(0o600);
  expect(read({ SCORECAST_ADMIN_KEY: "mine\n", SCORECAST_SECRET_KEY: secretKey })).toMatchObject({
    adminKey: "mine",
    secretKey: Buffer.alloc(32, 251),
  });
});

test.each([
  ["personal", {}, {}],
  ["personal", {}, { host: "127.0.0.1" }],
  ["personal", {}, { host: "::1" }],
  ["shared", {}, { shared: true }],
  ["shared", {}, { host: "0.0.0.0" }],
  ["shared", {}, { host: "127.example.com" }],
  ["shared", onServer, {}],
  ["shared", oidc, {}],
])("the mode is %s with %j and %j", (mode, env, overrides) => {
  expect(read(env, overrides).mode).toBe(mode);
});

test("lists, numbers and addresses are read as people type them", () => {
  const env = {
    SCORECAST_ALLOW_HOSTS: " llm.internal, 10.0.0.5,",
    SCORECAST_PUBLIC_URL: "https://Evals.example.com/",
    SCORECAST_WORKER_TIMEOUT_SEC: "1.5",
    SCORECAST_REQUESTS_PER_SECOND: "50",
  };
  expect(read(env)).toMatchObject({
    allowHosts: ["llm.internal", "10.0.0.5"],
    publicUrl: "https://evals.example.com",
    workerTimeoutMs: 1500,
    requestsPerSecond: 50,
  });
});

test.each([
  ["SCORECAST_DATABASE_URL", "mysql://user:hunter2@db/evals"],
  ["SCORECAST_SECRET_KEY", "hunter2"],
  ["SCORECAST_ADMIN_KEY", "hunter2 hunter2"],
  ["SCORECAST_ALLOW_HOSTS", "http://hunter2"],
  ["SCORECAST_PUBLIC_URL", "hunter2.example.com"],
  ["SCORECAST_RETENTION_DAYS", "0"],
  ["SCORECAST_RETENTION_DAYS", "99999999"],
  ["SCORECAST_WORKER_TIMEOUT_SEC", "9999999"],
  ["SCORECAST_SUBSCRIPTIONS_PER_KEY", "2.5"],
  ["SCORECAST_LOG_LEVEL", "loud"],
])("a wrong %s is named, not repeated, and leaves no folder", (name, value) => {
  const unused = join(folder.path, "unused");
  const attempt = () => read({ SCORECAST_DATA_DIR: unused, [name]: value });
  expect(attempt).toThrow(new RegExp(`^${name}: (?!.*hunter2)`));
  expect(existsSync(unused)).toBe(false);
});

test("a Postgres server needs a secret key", () => {
  expect(() => read({ ...onServer, SCORECAST_SECRET_KEY: "" })).toThrow(
    /SECRET_KEY: Required.*openssl/,
  );
});

test.each([
  ["SCORECAST_OIDC_ISSUER", ""],
  ["SCORECAST_OIDC_ISSUER", "http://login.example.com"],
  ["SCORECAST_OIDC_ISSUER", "https://login.example.com/.well-known/openid-configuration"],
  ["SCORECAST_OIDC_CLIENT_ID", " "],
  ["SCORECAST_OIDC_CLIENT_SECRET", ""],
])("single sign-on does not start with %s=%j", (name, value) => {
  expect(() => read({ ...oidc, [name]: value })).toThrow(`${name}: `);
});
