import "./api-key.ts";
import "./secret.ts";
import "./viewer.ts";
import "./workspace.ts";
import "./webhook.ts";
import "./audit-entry.ts";
import "./member.ts";
