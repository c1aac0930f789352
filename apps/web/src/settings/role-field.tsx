import { formatCode } from "../lib/format.ts";
import { useViewer } from "../shell/viewer.tsx";
import { Field, Select } from "../ui/index.ts";

const hints = {
  VIEWER: "Reads scorecards and the registry.",
  MEMBER: "Also starts scorecards, changes the registry and moves tags.",
  ADMIN: "Also manages members, keys, secrets and protected tags.",
};
export type Role = keyof typeof hints;

/** Offers no role above one's own. */
export function RoleField({ value, onChange }: { value: Role; onChange: (role: Role) => void }) {
  const { viewer } = useViewer();
  const roles = Object.keys(hints);
  return (
    <Field label="Role" name="role" hint={hints[value]}>
      <Select
        value={value}
        onChange={({ target }) => onChange(target.value as Role)}
        options={roles
          .slice(0, roles.indexOf(viewer?.role ?? value) + 1)
          .map((role) => [role, formatCode(role)] as const)}
      />
    </Field>
  );
}
