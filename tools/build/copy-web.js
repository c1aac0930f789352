// Puts the web app's static export beside the bundle, where the server looks for it.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "../..");
rmSync(join(root, "dist/web"), { recursive: true, force: true });
cpSync(join(root, "apps/web/out"), join(root, "dist/web"), { recursive: true });
