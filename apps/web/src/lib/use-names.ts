import { useCallback, useState } from "react";

/** A set of names, and a function that never changes to add or remove one. */
export function useNames() {
  const [names, setNames] = useState<string[]>([]);
  const put = useCallback((name: string, present: boolean) => {
    setNames((all) => {
      if (all.includes(name) === present) return all;
      return present ? [...all, name] : all.filter((other) => other !== name);
    });
  }, []);
  return [names, put] as const;
}
