export const python: string;
export function hasPython(): boolean;
export function installPython(): boolean;
