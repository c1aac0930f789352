import { Monitor, Moon, Sun, SunMoon } from "lucide-react";
import Link from "next/link";
import { usePathname, useSearchParams } from "next/navigation";
import { useNewestAddress } from "../lib/use-url-state.ts";
import { IconButton, Menu, MenuItem } from "../ui/index.ts";
import { AccountMenu } from "./account-menu.tsx";
import { Logo } from "./logo.tsx";

const sections = [
  ["Scorecards", "/"],
  ["Playground", "/playground"],
  ["Datasets", "/registry?kind=dataset"],
  ["Rubrics", "/registry?kind=rubric"],
  ["Judges", "/registry?kind=judge"],
  ["Models", "/registry?kind=model"],
  ["Harnesses", "/registry?kind=harness"],
  ["Leaderboard", "/leaderboard"],
  ["Traces", "/traces"],
  ["Monitors", "/monitors"],
  ["Settings", "/settings"],
] as const;

function sectionOf(path: string, kind: string | null): string {
  if (path.startsWith("/registry") && kind === "monitor") return "/monitors";
  if (path.startsWith("/registry")) return `/registry?kind=${kind?.toLowerCase() ?? "dataset"}`;
  if (path === "/audit" || path === "/webhooks") return "/settings";
  return ["/scorecard", "/new", "/compare", "/grid", "/review"].includes(path) ? "/" : path;
}

function setTheme(theme: "light" | "dark" | "") {
  localStorage.setItem("theme", theme);
  document.documentElement.dataset.theme = theme;
}

const reveal = (link: HTMLElement | null) =>
  link?.parentElement?.scrollTo({ left: link.offsetLeft - 60 });

export function TopBar() {
  useNewestAddress();
  const current = sectionOf(usePathname(), useSearchParams().get("kind"));
  return (
    <header className="sticky top-0 z-30 flex h-bar items-center gap-1 border-b bg-surface pr-2 pl-4 sm:pr-4 sm:pl-6">
      <a href="#main" className="sr-only focus:not-sr-only">
        Skip to content
      </a>
      <Link
        href="/"
        aria-label="Scorecast"
        className="mr-2 flex shrink-0 items-center gap-2 font-semibold text-base tracking-tight lg:mr-5"
      >
        <Logo />
        <span className="max-lg:hidden">Scorecast</span>
      </Link>
      <nav
        aria-label="Sections"
        className="relative flex h-full min-w-0 flex-1 items-center gap-0.5 overflow-x-auto pr-6 [mask-image:linear-gradient(to_left,transparent,black_1.5rem)] [scrollbar-width:none]"
      >
        {sections.map(([label, href]) => (
          <Link
            key={href}
            href={href}
            prefetch={false}
            ref={href === current ? reveal : undefined}
            aria-current={href === current ? "page" : undefined}
            className="rounded-md px-2.5 py-1 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:bg-subtle aria-[current]:text-ink"
          >
            {label}
          </Link>
        ))}
      </nav>
      <Menu trigger={<IconButton icon={SunMoon} label="Theme" />}>
        <MenuItem icon={Sun} onSelect={() => setTheme("light")}>
          Light
        </MenuItem>
        <MenuItem icon={Moon} onSelect={() => setTheme("dark")}>
          Dark
        </MenuItem>
        <MenuItem icon={Monitor} onSelect={() => setTheme("")}>
          Same as the system
        </MenuItem>
      </Menu>
      <AccountMenu />
    </header>
  );
}
