/** The nearest text that a registry entry can have as its id. It may be empty. */
export const asId = (text: string) =>
  text
    .replace(/[^A-Za-z0-9._-]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 100);
