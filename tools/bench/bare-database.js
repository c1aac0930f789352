// Opens the PGlite folder that it is given, and closes it: what no command can be quicker than.
import { PGlite } from "@electric-sql/pglite";

const database = await PGlite.create(process.argv[2]);
await database.query("select 1");
await database.close();
