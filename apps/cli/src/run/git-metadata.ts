import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { promisify } from "node:util";

/** The commit and branch that a file is on. Nothing outside a repository, or without git. */
export async function gitMetadata({ path }: { path: string }): Promise<Record<string, string>> {
  const args = ["rev-parse", "HEAD", "--abbrev-ref", "HEAD"];
  const { stdout } = await promisify(execFile)("git", args, { cwd: dirname(path) }).catch(() => ({
    stdout: "",
  }));
  const [commit, checkedOut] = stdout.split("\n");
  if (!commit) return {};
  // CI runners check out a commit, and name its branch in the environment.
  const { GITHUB_HEAD_REF, GITHUB_REF_NAME, CI_COMMIT_REF_NAME } = process.env;
  const branch =
    checkedOut === "HEAD" ? GITHUB_HEAD_REF || GITHUB_REF_NAME || CI_COMMIT_REF_NAME : checkedOut;
  return branch ? { commit, branch } : { commit };
}
