import { unwrap } from "@scorecast/client";
import { SetSecret } from "@scorecast/client/operations/settings";
import { useId, useState } from "react";
import { ActionDialog, Checkbox, Field, Input, Textarea } from "../ui/index.ts";

/** Among a secret's origins, this stands for command harnesses. */
export const commandOrigin = "command";

export function SecretDialog(props: {
  /** With an empty name, a new one. */
  secret: { name: string; origins: string[] };
  names: string[];
  personal: boolean;
  onClose: () => void;
}) {
  const { secret } = props;
  const suggestions = useId();
  const [name, setName] = useState(secret.name);
  const [value, setValue] = useState("");
  const [addresses, setAddresses] = useState(
    secret.origins.filter((origin) => origin !== commandOrigin).join("\n"),
  );
  const [forCommands, setForCommands] = useState(secret.origins.includes(commandOrigin));
  const exists = !secret.name && props.names.includes(name.trim());
  return (
    <ActionDialog
      title={secret.name ? `Replace ${secret.name}` : "New secret"}
      description="Models and harnesses refer to it by its name."
      submit="Save secret"
      onClose={props.onClose}
      action={async (mutate) => {
        const origins = [
          ...addresses.split(/[\s,]+/).filter(Boolean),
          ...(forCommands ? [commandOrigin] : []),
        ];
        const result = await mutate(SetSecret, { name: name.trim(), value: value.trim(), origins });
        unwrap(result.secretSet, "WorkspaceSecret");
      }}
    >
      {!secret.name && (
        <Field
          label="Name"
          name="name"
          hint={exists && "This secret exists. Saving replaces its value and its origins."}
        >
          <Input
            required
            list={suggestions}
            autoComplete="off"
            placeholder="OPENAI_API_KEY"
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
          <datalist id={suggestions}>
            <option value="OPENAI_API_KEY" />
            <option value="ANTHROPIC_API_KEY" />
          </datalist>
        </Field>
      )}
      <Field label="Value" name="value">
        <Input
          required
          type="password"
          autoComplete="new-password"
          value={value}
          onChange={({ target }) => setValue(target.value)}
        />
      </Field>
      <Field
        label="Origins"
        name="origins"
        hint={`The addresses that it may be sent to, one on each line. With none, only the provider's own.${props.personal ? " They apply once this server is shared." : ""}`}
      >
        <Textarea
          rows={2}
          spellCheck={false}
          placeholder="https://llm.example.com"
          value={addresses}
          onChange={({ target }) => setAddresses(target.value)}
        />
      </Field>
      <Checkbox
        label="Command harnesses may have it"
        checked={forCommands}
        onChange={() => setForCommands(!forCommands)}
      />
    </ActionDialog>
  );
}
