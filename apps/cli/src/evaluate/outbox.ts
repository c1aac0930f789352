import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { ClientError } from "@scorecast/client";
import type { OpenScorecard, OutputInput } from "../run/open-scorecard.ts";
import { failedOutput } from "./run-task.ts";

const batch = { outputs: 1000, characters: 4 * 2 ** 20 };
/** Twice what an output may take, and still within what a request may. */
const maxCharacters = 16 * 2 ** 20;

/** Outputs on their way to an open scorecard. Those that come during a request share the next. */
export class Outbox {
  /** What ended the sending. */
  fault: Error | undefined;
  readonly file: string;
  private readonly waiting: { output: OutputInput; size: number }[] = [];
  private size = 0;
  private sending: Promise<void> | undefined;
  private request: Promise<void> | undefined;

  constructor(
    private readonly scorecard: Pick<OpenScorecard, "add">,
    id: string,
  ) {
    this.file = resolve(`scorecast-unsent-${id}.jsonl`);
  }

  /** Waits while a whole batch is still to be sent, which bounds the memory. */
  async add(output: OutputInput): Promise<void> {
    const size = JSON.stringify(output).length;
    if (size > maxCharacters)
      return this.add(failedOutput(output, "An output may take 8 MiB at most. Return less."));
    this.waiting.push({ output, size });
    this.size += size;
    if (!this.fault) this.sending ??= this.sendAll();
    while (
      this.sending &&
      (this.waiting.length > 2 * batch.outputs || this.size > 2 * batch.characters)
    )
      await this.request;
  }

  /** Sends what an earlier process could not. */
  async recover(): Promise<void> {
    if (!existsSync(this.file)) return;
    for (const line of readFileSync(this.file, "utf8").split("\n"))
      if (line) await this.add(JSON.parse(line));
    await this.sending;
    if (this.fault) throw this.fault;
    rmSync(this.file);
  }

  /** Answers with how many outputs had to be kept in `file`. */
  async finish(): Promise<number> {
    await this.sending;
    const lines = this.waiting.map(({ output }) => `${JSON.stringify(output)}\n`);
    if (lines.length > 0) writeFileSync(this.file, lines.join(""));
    return lines.length;
  }

  private async sendAll(): Promise<void> {
    while (this.waiting.length > 0 && !this.fault) {
      this.request = this.sendBatch().catch((error) => {
        this.fault = error;
      });
      await this.request;
    }
    this.sending = undefined;
  }

  private async sendBatch(): Promise<void> {
    const outputs: OutputInput[] = [];
    let taken = 0;
    for (const { output, size } of this.waiting) {
      if (outputs.length === batch.outputs || taken > batch.characters) break;
      outputs.push(output);
      taken += size;
    }
    await this.send(outputs);
    this.waiting.splice(0, outputs.length);
    this.size -= taken;
  }

  /** An output that the server refuses, as for a malformed trace, fails only its own case. */
  private async send(outputs: OutputInput[]): Promise<void> {
    try {
      await this.scorecard.add(outputs);
    } catch (error) {
      const [issue] = error instanceof ClientError ? error.issues : [];
      const [, index, part = ""] = /^outputs\[(\d+)\]\.?(.*)/.exec(issue?.path ?? "") ?? [];
      const refused = outputs[Number(index)];
      if (!refused || refused.failure || part === "scores") throw error;
      const reason = `The task's result is not valid. ${part && `${part}: `}${issue?.message}`;
      outputs[Number(index)] = failedOutput(refused, reason);
      await this.send(outputs);
    }
  }
}
