import { ActionIcon, Badge, Box, Button, Group, Stack, Text, ThemeIcon, Tooltip } from "@mantine/core";
import { modals } from "@mantine/modals";
import { IconPencil, IconPlug, IconSparkles, IconTrash } from "@tabler/icons-react";
import { api } from "../../api/client";
import { refreshIntegrations } from "../../api/queries";
import type { Integration, IntegrationKind } from "../../api/types";
import { notifyError } from "../../shell/notify";
import classes from "./IntegrationRow.module.css";
import { useIntegrationTest, Verdict } from "./Verdict";

type Props = { integration: Integration; kind: IntegrationKind; onEdit: () => void };

export function IntegrationRow({ integration, kind, onEdit }: Props) {
  const { name, config, built_in } = integration;
  const test = useIntegrationTest({ name, kind: kind.kind, config });
  return (
    <Stack role="group" aria-label={name} gap="sm" className={classes.row}>
      <Group wrap="nowrap" gap="sm">
        <ThemeIcon variant="light" size="lg">
          {kind.kind === "model" ? <IconSparkles size={18} /> : <IconPlug size={18} />}
        </ThemeIcon>
        <Box flex={1} miw={0}>
          <Group gap="xs" wrap="nowrap">
            <Text fw={500} truncate>
              {name}
            </Text>
            {built_in && <Badge variant="default">Built in</Badge>}
          </Group>
          <Text size="xs" c="dimmed" truncate>
            {[config.model, config.base_url].filter(Boolean).join(" · ")}
          </Text>
        </Box>
        {kind.testable && (
          <Button variant="default" size="xs" loading={test.running} onClick={test.run}>
            Test
          </Button>
        )}
        {!built_in && (
          <Group gap={4} wrap="nowrap">
            <Tooltip label="Edit">
              <ActionIcon variant="subtle" color="gray" aria-label={`Edit ${name}`} onClick={onEdit}>
                <IconPencil size={16} />
              </ActionIcon>
            </Tooltip>
            <Tooltip label="Delete">
              <ActionIcon variant="subtle" color="gray" aria-label={`Delete ${name}`} onClick={() => askToDelete(name)}>
                <IconTrash size={16} />
              </ActionIcon>
            </Tooltip>
          </Group>
        )}
      </Group>
      <Verdict test={test} />
    </Stack>
  );
}

function askToDelete(name: string) {
  modals.openConfirmModal({
    title: `Delete “${name}”?`,
    children: (
      <Text size="sm">
        Its settings and keys are erased. Steps that use it, in published flows too, fail until you connect another with
        this name.
      </Text>
    ),
    labels: { confirm: "Delete", cancel: "Keep it" },
    confirmProps: { color: "red" },
    onConfirm: () =>
      api
        .delete(`/integrations/${encodeURIComponent(name)}`)
        .then(refreshIntegrations, (error) => notifyError(`“${name}” was not deleted`, error)),
  });
}
