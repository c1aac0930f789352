import pg from "pg";

/** Throws, with the remedy, unless Scorecast can work on this Postgres server as this role. */
export async function checkServer(connection: pg.ClientConfig): Promise<void> {
  const config = { ...connection, query_timeout: connection.connectionTimeoutMillis };
  const clients = [new pg.Client(config), new pg.Client(config)] as const;
  try {
    for (const client of clients)
      await client
        .on("error", () => {})
        .connect()
        .catch(explainTls);
    const fault = (await setUpFault(clients[0])) ?? (await poolerFault(...clients));
    if (fault) throw new Error(fault);
  } finally {
    await Promise.all(clients.map((client) => client.end()));
  }
}

function explainTls(cause: NodeJS.ErrnoException): never {
  const refuse = (remedy: string) => new Error(`${cause.message}. ${remedy}`, { cause });
  if (cause.code === "ERR_TLS_CERT_ALTNAME_INVALID")
    throw refuse(
      "Use a host name that the certificate has, or add uselibpqcompat=true&sslmode=verify-ca to the address, which checks only its authority.",
    );
  if (/SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)/.test(cause.code ?? ""))
    throw refuse(
      "Scorecast checks the server's certificate, also with sslmode=require. Add sslrootcert=/path/to/ca.pem to the address, or use sslmode=no-verify to encrypt without the check.",
    );
  if (cause.message.endsWith("no encryption"))
    throw refuse("If the server takes only TLS, add sslmode=verify-full to the address.");
  throw cause;
}

interface SetUp {
  role: string;
  database: string;
  version: number;
  encoding: string;
  readOnly: boolean;
  /** Where new tables go. */
  schema: string | null;
  mayCreateTables: boolean;
  mayCreateQueue: boolean;
  /** A schema that holds Scorecast's tables, when none on the search path does. */
  hiddenIn: string | null;
  /** An owner of Scorecast's tables whose rights this role lacks. */
  otherOwner: string | null;
}

const setUpSql = `
  with marks as (select * from pg_class where relname = 'step_details' and relkind = 'r'),
  queue as (select oid from pg_namespace where nspname = 'graphile_worker')
  select quote_ident(current_user) as role, quote_ident(current_database()) as database,
    current_setting('server_version_num')::int / 10000 as version,
    current_setting('server_encoding') as encoding,
    current_setting('transaction_read_only')::boolean as "readOnly",
    quote_ident(current_schema()) as schema,
    has_schema_privilege(current_schema(), 'create') as "mayCreateTables",
    has_database_privilege(current_database(), 'create')
      or exists (select from pg_class where relnamespace in (table queue)) as "mayCreateQueue",
    (select relnamespace::regnamespace::text from marks
     where to_regclass('step_details') is null limit 1) as "hiddenIn",
    (select relowner::regrole::text from pg_class
     where (oid in (select oid from marks) or relnamespace in (table queue))
       and not pg_has_role(relowner, 'usage') limit 1) as "otherOwner"`;

async function setUpFault(client: pg.Client): Promise<string | undefined> {
  const found: SetUp = (await client.query(setUpSql)).rows[0];
  const { role, database, schema, hiddenIn, otherOwner } = found;
  if (found.version < 15) return `It is Postgres ${found.version}. Use version 15 or later.`;
  if (found.encoding !== "UTF8")
    return `Its encoding is ${found.encoding}, and Scorecast needs UTF8 to store every output. Make a database with: create database scorecast owner ${role} encoding 'UTF8' locale 'C' template template0;`;
  if (found.readOnly) return "It is read-only, as a replica is. Use the primary server.";
  // Grants are not enough: row security hides the queue's jobs from all but their owner.
  if (otherOwner)
    return `The role ${role} does not own Scorecast's tables, which the job queue and upgrades need. Connect as ${otherOwner}, or run: grant ${otherOwner} to ${role};`;
  // A second set of tables would look like lost data, and would share the first one's queue.
  if (hiddenIn)
    return `Scorecast's tables are in the schema ${hiddenIn}, which is not on the search_path. Put it there: alter role ${role} set search_path = ${hiddenIn}; A second installation needs a database of its own.`;
  if (!schema)
    return `The search_path names no schema that the role ${role} may use. Create that schema, as in: create schema scorecast authorization ${role};`;
  const grants = [
    !found.mayCreateTables && `grant create on schema ${schema} to ${role};`,
    !found.mayCreateQueue && `grant create on database ${database} to ${role};`,
  ].filter(Boolean);
  if (grants.length > 0)
    return `The role ${role} lacks CREATE, which it needs for its tables and for the job queue's schema. Run: ${grants.join(" ")}`;
}

/** A session hears of a notification, at the latest, with the answer to its next statement. */
async function poolerFault(listener: pg.Client, sender: pg.Client): Promise<string | undefined> {
  let heard = false;
  listener.once("notification", () => {
    heard = true;
  });
  await listener.query("listen scorecast_check");
  await sender.query("notify scorecast_check");
  await listener.query("select");
  await listener.query("unlisten scorecast_check");
  if (!heard)
    return "Notifications do not arrive, as behind a pooler in transaction mode, so runs would hang. Connect to Postgres directly, or through a pooler in session mode (pool_mode = session in PgBouncer).";
}
