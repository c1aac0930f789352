import {
  type CallControl,
  type Observation,
  type PinnedHarness,
  playConversation,
  type ReplyCache,
  type SimulatedUser,
  type Transport,
} from "@scorecast/core";
import { createModelTransport } from "../models/create-model-transport.ts";
import type { HarnessDeps } from "./attempt.ts";
import { createHarness, type HarnessRunner } from "./create-harness.ts";
import { createHarnessTransport } from "./create-harness-transport.ts";

interface Conversation {
  /** The same in every turn, also after a crash. */
  conversationId: string;
  /** What an earlier attempt at this trial gave to `keep`. */
  kept?: Observation | undefined;
  keep(unfinished: Observation): Promise<void>;
}

/** The user's calls have a control of their own, so that they are metered apart. */
export type TrialRunner = (
  input: Parameters<HarnessRunner>[0] & Conversation,
  controls: { harness: CallControl; user: CallControl },
) => Promise<Observation>;

/** Runs the harness once for a plain case, and once for each turn of a conversation. */
export async function createTrialRunner(
  harness: PinnedHarness,
  user: SimulatedUser | undefined,
  deps: HarnessDeps,
  outputCache?: ReplyCache,
): Promise<TrialRunner> {
  const run = await createHarness(harness, { ...deps, outputCache });
  let transport: Promise<Transport> | undefined;
  const connect = ({ player }: SimulatedUser) =>
    (transport ??=
      player.kind === "model"
        ? createModelTransport(player.content, deps)
        : createHarnessTransport(player, deps, "user"));

  return (input, controls) => {
    if (!input.case.turns && !user) return run(input, controls.harness);
    return playConversation(
      input.case,
      input.trial,
      {
        agent: (turn, before) => run({ ...input, case: turn, before }, controls.harness),
        user: user && {
          ...user,
          ask: async (request) => (await connect(user))(request, controls.user),
        },
        keep: input.keep,
      },
      input.kept,
    );
  };
}
