import { hasPython, installPython } from "../scripts/python.js";
import { lacks } from "./needs.ts";

export { python } from "../scripts/python.js";

/** For `describe.skipIf(lacksPython())`. Afterwards, `python` is the virtualenv's interpreter. */
export function lacksPython(): boolean {
  if (lacks("Python 3.11 or later, with venv", hasPython())) return true;
  if (installPython()) return false;
  throw new Error("The packages in tools/testing/requirements.txt could not be installed.");
}
