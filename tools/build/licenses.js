// Writes the licences of the libraries that are bundled into dist/, as they ask to be passed on.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "../..");
const { packages } = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));

const librariesByText = new Map();
for (const [path, { dev, optional, link, version, license }] of Object.entries(packages)) {
  const folder = join(root, path);
  if (!path.includes("node_modules/") || dev || optional || link || !existsSync(folder)) continue;
  const text = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|notice|copying)/i.test(file.name))
    .map(({ name }) => readFileSync(join(folder, name), "utf8").trim())
    .join("\n\n");
  const library = `${path.split("node_modules/").at(-1)} ${version} (${license ?? "see its source"})`;
  librariesByText.set(text, [...(librariesByText.get(text) ?? []), library]);
}

const notices = [...librariesByText].map(
  ([text, libraries]) => `${libraries.join("\n")}\n\n${text}\n`,
);
writeFileSync(
  join(root, "dist/THIRD-PARTY-NOTICES.txt"),
  ["Scorecast's bundles may hold code of these libraries.\n", ...notices].join(
    `\n${"-".repeat(80)}\n\n`,
  ),
);
