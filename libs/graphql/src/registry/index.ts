import "./bundle.ts";
import "./dataset-case.ts";
import "./registry-change.ts";
import "./registry-diff.ts";
import "./registry-entry.ts";
import "./registry-version.ts";
import "./version-tag.ts";
import "./dataset-draft.ts";
