import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { lacks } from "../../tools/testing/needs.ts";

// The shell draws no window of its own, and so opens a page for a third of the work.
const executablePath = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

export function lacksChromium(): boolean {
  return lacks("Chromium on the PATH", executablePath);
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath });
}
