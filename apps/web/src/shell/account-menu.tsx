import { ArrowLeftRight, LogOut, UserRound } from "lucide-react";
import { useState } from "react";
import { Button, Dialog, ErrorNotice, Menu, MenuItem } from "../ui/index.ts";
import { signOut, switchWorkspace } from "./session.ts";
import { useViewer } from "./viewer.tsx";

interface Failure {
  title: string;
  error: Error;
  step(): Promise<void>;
}

export function AccountMenu() {
  const { viewer } = useViewer();
  const [failure, setFailure] = useState<Failure | null>(null);
  const attempt = (step: Failure["step"], title: string) =>
    step().catch((error: Error) => setFailure({ title, error, step }));
  const here = viewer?.workspace.id;
  return (
    <>
      <Menu
        trigger={
          <Button variant="ghost" icon={UserRound}>
            <span className="max-w-32 truncate max-md:sr-only">{here ?? "Account"}</span>
          </Button>
        }
      >
        {viewer && (
          <p className="wrap-anywhere mb-1 max-w-80 border-b px-2 pt-1 pb-2 text-muted text-xs">
            <span className="font-medium text-ink">{viewer.name}</span>, {viewer.role.toLowerCase()}{" "}
            of {here}
          </p>
        )}
        <div className="max-h-[50dvh] overflow-y-auto">
          {viewer?.workspaces
            .filter((id) => id !== here)
            .map((id) => (
              <MenuItem
                key={id}
                icon={ArrowLeftRight}
                onSelect={() => attempt(() => switchWorkspace(id), `You are still in ${here}`)}
              >
                Switch to {id}
              </MenuItem>
            ))}
        </div>
        <MenuItem icon={LogOut} onSelect={() => attempt(signOut, "You are still signed in")}>
          Sign out
        </MenuItem>
      </Menu>
      {failure && (
        <Dialog title={failure.title} onClose={() => setFailure(null)}>
          <ErrorNotice error={failure.error} retry={() => attempt(failure.step, failure.title)} />
        </Dialog>
      )}
    </>
  );
}
