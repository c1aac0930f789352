import { setFlagsFromString } from "node:v8";

/** For the whole process. Compiled code is valid only under the flags that it was made with. */
export function tuneV8(): void {
  // By default V8 optimises much of Postgres that only start-up runs, which costs a short command
  // a third of its processor time. Hot code still passes this higher bar.
  setFlagsFromString("--wasm-tiering-budget=1000000000");
  // Most of Postgres is never called, so V8 need not check each function before it starts.
  setFlagsFromString("--wasm-lazy-validation");
  // On a large machine V8 lets a long run's garbage reach four times what is live.
  setFlagsFromString("--heap-growing-percent=150");
}
