import { Webhook } from "lucide-react";
import { ButtonLink, Section } from "../ui/index.ts";

export function WebhooksSection() {
  return (
    <Section
      title="Webhooks"
      description="Tell Slack or another service of finished runs, moved tags and alerts."
      actions={
        <ButtonLink icon={Webhook} href="/webhooks">
          Manage webhooks
        </ButtonLink>
      }
    >
      {null}
    </Section>
  );
}
