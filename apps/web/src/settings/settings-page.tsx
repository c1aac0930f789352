import { ScrollText, Webhook } from "lucide-react";
import { useViewer } from "../shell/viewer.tsx";
import { ButtonLink, Facts, Page, PageHeader, TableSkeleton } from "../ui/index.ts";
import { JudgeModelSection } from "./judge-model-section.tsx";
import { KeysSection } from "./keys-section.tsx";
import { MembersSection } from "./members-section.tsx";
import { RuntimesSection } from "./runtimes-section.tsx";
import { SecretsSection } from "./secrets-section.tsx";
import { WorkspacesSection } from "./workspaces-section.tsx";

export function SettingsPage() {
  const { viewer, canWrite, isAdmin } = useViewer();
  const personal = viewer?.mode === "PERSONAL";
  const facts = viewer && (
    <Facts
      facts={[
        ["Workspace", viewer.workspace.id],
        ["Signed in as", viewer.name],
        ["Role", viewer.operator ? "operator" : viewer.role.toLowerCase()],
        ["Mode", viewer.mode.toLowerCase()],
      ]}
    />
  );
  return (
    <Page narrow title="Settings">
      <PageHeader
        title="Settings"
        description={facts}
        actions={
          isAdmin && (
            <>
              <ButtonLink href="/webhooks" prefetch={false} icon={Webhook}>
                Webhooks
              </ButtonLink>
              <ButtonLink href="/audit" prefetch={false} icon={ScrollText}>
                Audit log
              </ButtonLink>
            </>
          )
        }
      />
      {viewer ? (
        <div className="space-y-8 pt-2 pb-8">
          {canWrite && <SecretsSection editable={isAdmin} personal={personal} />}
          <JudgeModelSection editable={isAdmin} />
          {isAdmin && viewer.singleSignOn && <MembersSection />}
          {(isAdmin || viewer.kind === "PERSON") && <KeysSection />}
          <RuntimesSection />
          {viewer.operator && <WorkspacesSection personal={personal} />}
        </div>
      ) : (
        <TableSkeleton />
      )}
    </Page>
  );
}
