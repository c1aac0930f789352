"use client";

import { TriangleAlert } from "lucide-react";
import { Button, EmptyState, Page } from "../ui/index.ts";

export default function ErrorPage({ error, reset }: { error: Error; reset: () => void }) {
  return (
    <Page title="Error">
      <EmptyState
        icon={TriangleAlert}
        title="This page could not be shown"
        action={<Button onClick={reset}>Try again</Button>}
      >
        {error.message}
      </EmptyState>
    </Page>
  );
}
