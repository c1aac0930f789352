import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { axeFaults, overflowOf } from "./browser.ts";

/** No serious fault by axe in either theme, and nothing sticks out of a phone's screen. */
export async function expectSound(page: Page, name: string): Promise<void> {
  const wide = page.viewportSize() ?? { width: 1440, height: 900 };
  expect(await axeFaults(page), name).toEqual([]);
  await shoot(page, name);
  await page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(() => overflowOf(page), { message: name }).toBe(0);
  await shoot(page, `${name}-phone`);
  await page.setViewportSize(wide);
}

/** For a person to look at, in the folder that `E2E_SCREENSHOTS` names. */
async function shoot(page: Page, name: string): Promise<void> {
  const folder = process.env.E2E_SCREENSHOTS;
  if (!folder) return;
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({
      path: join(folder, `${name}-${colorScheme}.png`),
      animations: "disabled",
    });
  }
}
