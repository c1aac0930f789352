const SHOWN = 200;

/** Adds to a table's warnings, and only counts them once the list is too long to read. */
export function collectWarnings(name: string) {
  const warnings: string[] = [];
  let count = 0;
  const warn = (place: string, message: string) => {
    if (++count <= SHOWN) warnings.push(`${place}: ${message}`);
    else warnings[SHOWN] = `${name}: ${count - SHOWN} more warnings are not shown.`;
  };
  return { warnings, warn };
}

export type Warn = (place: string, message: string) => void;
