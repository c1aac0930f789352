import { Button, CopyButton, Dialog } from "../ui/index.ts";

export function NewKeyDialog(props: { title: string; secret: string; onClose: () => void }) {
  return (
    <Dialog
      insistent
      title={props.title}
      description="Copy it now. Only its hash is stored, so it cannot be shown again."
      onClose={props.onClose}
      footer={
        <Button variant="primary" onClick={props.onClose}>
          Done
        </Button>
      }
    >
      <div className="flex items-center gap-2 rounded-md bg-subtle py-2 pr-1.5 pl-3">
        <code className="flex-1 select-all break-all text-xs">{props.secret}</code>
        <CopyButton text={props.secret} label="Copy the key" />
      </div>
      <p className="text-muted text-xs">
        Sign in with it here, or give it to the command line as <code>SCORECAST_API_KEY</code>.
      </p>
    </Dialog>
  );
}
