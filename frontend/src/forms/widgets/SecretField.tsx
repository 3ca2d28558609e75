import { Button, TextInput } from "@mantine/core";
import { IconLock } from "@tabler/icons-react";
import { use } from "react";
import { type FieldProps, FormContext } from "../context";
import { useFrame } from "../Frame";
import { asText, placeholderOf } from "../schema";

/** A stored secret never reaches the browser: leaving the value out keeps it, and "" removes it. */
export function SecretField(field: FieldProps) {
  const { schema, path, label, value, onChange } = field;
  const stored = use(FormContext).secrets?.includes(path);
  const removed = value === "";
  const status = removed ? "Will be removed when you save" : "Stored. Type to replace it";
  const action = removed ? "Keep" : "Remove";
  return (
    <TextInput
      {...useFrame(field)}
      aria-label={label}
      type="password"
      autoComplete="new-password"
      leftSection={<IconLock size={15} />}
      placeholder={stored ? status : placeholderOf(schema)}
      value={asText(value)}
      onChange={(event) => onChange(event.currentTarget.value || undefined)}
      rightSectionWidth={76}
      rightSection={
        stored &&
        !value && (
          <Button variant="subtle" size="compact-xs" onClick={() => onChange(removed ? undefined : "")}>
            {action}
          </Button>
        )
      }
    />
  );
}
