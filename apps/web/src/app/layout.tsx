import type { Metadata } from "next";
import { type ReactNode, Suspense } from "react";
import { AppShell } from "../shell/app-shell.tsx";
import "./globals.css";

export const metadata: Metadata = { referrer: "no-referrer" };

// Runs before the first paint, so a chosen theme never flashes the other one.
const applyTheme = "document.documentElement.dataset.theme=localStorage.theme||''";

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script>{applyTheme}</script>
      </head>
      <body>
        <Suspense>
          <AppShell>{children}</AppShell>
        </Suspense>
      </body>
    </html>
  );
}
