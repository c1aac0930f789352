"use client";

import { Compass } from "lucide-react";
import { ButtonLink, EmptyState, Page } from "../ui/index.ts";

export default function NotFound() {
  return (
    <Page title="Not found">
      <EmptyState
        icon={Compass}
        title="There is no page at this address"
        action={<ButtonLink href="/">Go to scorecards</ButtonLink>}
      />
    </Page>
  );
}
