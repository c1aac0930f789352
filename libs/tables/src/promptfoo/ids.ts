/** Makes ids of labels. A label that comes again gets a number. */
export function uniqueIds() {
  const taken = new Set<string>();
  return (label: string, fallback: string): string => {
    const words = label
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .replace(/[^A-Za-z0-9._]+/g, "-")
      .slice(0, 90);
    const stem = words.replace(/^-|-$/g, "") || fallback;
    let id = stem;
    for (let count = 2; taken.has(id); count++) id = `${stem}-${count}`;
    taken.add(id);
    return id;
  };
}
