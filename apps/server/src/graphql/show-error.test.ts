import { Forbidden } from "@scorecast/core";
import { GraphQLError } from "graphql";
import { expect, test, vi } from "vitest";
import { showError } from "./show-error.ts";

const inField = (originalError) =>
  new GraphQLError(originalError.message, { originalError, path: ["a"] });

test("a problem is shown with its kind, and anything else is logged once and masked", () => {
  const log = { error: vi.fn() };
  expect(showError(log, inField(new Forbidden("Ask an admin."))).toJSON()).toMatchObject({
    message: "Ask an admin.",
    path: ["a"],
    extensions: { code: "Forbidden" },
  });
  expect(log.error).not.toHaveBeenCalled();

  const bug = new Error("relation api_keys is missing");
  const shown = showError(log, showError(log, inField(bug)));
  showError(log, inField(bug));
  expect(JSON.stringify(shown)).not.toContain("api_keys");
  expect(log.error.mock.calls).toEqual([[{ err: bug, path: ["a"] }, "Unexpected error"]]);
});
