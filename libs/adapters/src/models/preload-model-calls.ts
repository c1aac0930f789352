/** Loads what the first call to a model would, for a process that has a moment to spare. */
export async function preloadModelCalls(): Promise<void> {
  await Promise.all([import("../outbound/routes.ts"), import("@pydantic/genai-prices")]);
}
