import { jsonLength, limits } from "@scorecast/core";
import { AnswerBudget, AnswerTooLarge } from "@scorecast/graphql";
import type { ExecutionResult } from "graphql";
import { type Claim, memoryTurns, smallBytes } from "../memory-turns.ts";
import { pastLimit } from "./query-limits.ts";

export interface SizedResult {
  result: ExecutionResult;
  bytes: number;
}

/**
 * Executes an operation, again with shorter pages while its answer would be too large. A large
 * answer is built in its turn, and is counted as held until the claim ends. Throws `AnswerTooLarge`.
 */
export async function answerWithinBounds(
  { key, until }: Claim,
  execute: (budget: AnswerBudget) => Promise<ExecutionResult> | ExecutionResult,
): Promise<SizedResult> {
  let turn: Promise<{ end(): void }> | undefined;
  const waitForRoom = async (bytes: number) => {
    if (bytes > smallBytes)
      turn ??= memoryTurns.answering
        .take(key, 1, until)
        .then(() => memoryTurns.building.take(key, 1, until));
    await turn;
  };
  for (let maxRows = Number.POSITIVE_INFINITY; ; ) {
    const budget = new AnswerBudget(maxRows, waitForRoom);
    const result = await execute(budget);
    // Aliases repeat a text that was read once, and some fields are read without a reservation.
    const bytes = jsonLength(result.data, limits.answerBytes);
    budget.bytes = Math.max(budget.bytes, bytes);
    if (!budget.exceeded) {
      const building = await turn;
      if (building) await memoryTurns.built.take(key, bytes, until);
      building?.end();
      return { result, bytes };
    }
    if (budget.longestPage <= 1) throw new AnswerTooLarge();
    maxRows = Math.max(1, Math.floor((0.9 * budget.longestPage * limits.pageBytes) / budget.bytes));
  }
}

/** For a query or a mutation, whose claim lasts until the answer is sent. */
export async function answerOnce(
  sending: Claim,
  execute: Parameters<typeof answerWithinBounds>[1],
  onLarge?: () => void,
): Promise<ExecutionResult> {
  const built = new AbortController();
  try {
    const { result, bytes } = await answerWithinBounds(
      { ...sending, until: built.signal },
      execute,
    );
    if (bytes <= smallBytes) return result;
    // It still holds its turn, so a client that does not read stops its key from building more.
    const stayed = await waitToSend(sending, bytes);
    onLarge?.();
    return stayed ? result : {};
  } catch (error) {
    if (error instanceof AnswerTooLarge) return { errors: [pastLimit(error.message)] };
    throw error;
  } finally {
    built.abort();
  }
}

/** False if the client left first. */
export function waitToSend({ key, until }: Claim, bytes: number): Promise<boolean> {
  return memoryTurns.sending.take(key, bytes, until).then(
    () => true,
    () => false,
  );
}
