export const upperCase = <T extends string>(text: T) => text.toUpperCase() as Uppercase<T>;

/** To the minute, in the reader's time zone. */
export function moment(iso: string): string {
  const date = new Date(iso);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

export function pinned({ name, version }: { name: string; version: string | null }): string {
  return version ? `${name}@${version}` : name;
}
