import { setTimeout } from "node:timers/promises";

/** Asks `/healthz` until it is stopped, and then gives the slowest answer's time in ms. */
export function watchHealth(url: string): () => Promise<number> {
  let watching = true;
  const slowest = (async () => {
    let most = 0;
    do {
      const asked = performance.now();
      const response = await fetch(`${url}/healthz`);
      if (!response.ok) throw new Error(`/healthz answered ${response.status}.`);
      await response.text();
      most = Math.max(most, performance.now() - asked);
      await setTimeout(100);
    } while (watching);
    return most;
  })();
  slowest.catch(() => {});
  return () => {
    watching = false;
    return slowest;
  };
}
