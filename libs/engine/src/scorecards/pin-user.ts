import {
  EntryNotFound,
  formatRef,
  InvalidSpec,
  lacksModel,
  type RunSpec,
  type SimulatedUser,
} from "@scorecast/core";
import { type Pinner, pinned } from "./pinner.ts";

/** Unlike a judge that cannot run, a user that cannot is refused: no case would have an output. */
export async function pinUser(pinner: Pinner, spec: RunSpec): Promise<SimulatedUser | undefined> {
  if (!spec.user) return undefined;
  if (spec.harness === undefined)
    throw InvalidSpec.at("user", "A simulated user needs a harness to talk to. Name one.");
  const { model = "", harness, ...part } = spec.user;
  if (harness !== undefined) {
    const version = pinned(await pinner.require("harness", harness, "user.harness"));
    const player = await pinner.harness(version, undefined);
    if (lacksModel(player))
      throw InvalidSpec.at("user.harness", 'This harness has no model. Give "model" in its place.');
    return { ...part, player: { ...player, kind: "harness" } };
  }
  const player = await pinner.model(model);
  if (player) return { ...part, player: { ...player, kind: "model" } };
  const message = `There is no model "${formatRef(model)}". Register it, or correct the ref.`;
  throw new EntryNotFound(message, "user.model");
}
