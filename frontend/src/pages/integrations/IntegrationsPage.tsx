import { Button, EmptyState, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { useIntegrationKinds, useIntegrations } from "../../api/queries";
import type { Integration, IntegrationKind } from "../../api/types";
import { LoadFailed, Loading } from "../../shell/Loading";
import { Page } from "../../shell/Page";
import { IntegrationDialog } from "./IntegrationDialog";
import { IntegrationRow } from "./IntegrationRow";

export default function IntegrationsPage() {
  const kinds = useIntegrationKinds();
  const integrations = useIntegrations();
  const failed = [kinds, integrations].find((query) => query.isLoadingError);

  function content() {
    if (failed) return <LoadFailed query={failed} />;
    if (!kinds.data || !integrations.data) return <Loading />;
    return kinds.data.map((kind) => <KindSection key={kind.kind} kind={kind} all={integrations.data} />);
  }

  return (
    <Page title="Integrations" description="The models and systems that flows use. Keys are stored encrypted.">
      <Stack gap={36}>{content()}</Stack>
    </Page>
  );
}

function KindSection({ kind, all }: { kind: IntegrationKind; all: Integration[] }) {
  const [editing, setEditing] = useState<Integration | "new" | null>(null);
  const integrations = all.filter((integration) => integration.kind === kind.kind);
  const connect = (
    <Button
      variant={integrations.length > 0 ? "default" : "filled"}
      leftSection={<IconPlus size={16} />}
      onClick={() => setEditing("new")}
    >
      Connect {kind.label}
    </Button>
  );
  return (
    <section aria-label={kind.label}>
      <Group justify="space-between" align="end" mb="xs">
        <div>
          <Title order={2}>{kind.label}</Title>
          <Text size="sm" c="dimmed">
            {kind.description}
          </Text>
        </div>
        {connect}
      </Group>
      <Paper withBorder radius="lg">
        {integrations.map((integration) => (
          <IntegrationRow
            key={integration.name}
            integration={integration}
            kind={kind}
            onEdit={() => setEditing(integration)}
          />
        ))}
        {integrations.length === 0 && (
          <EmptyState
            size="sm"
            p="xl"
            title="None connected yet"
            description={`Press Connect ${kind.label} to add one.`}
          />
        )}
      </Paper>
      {editing && (
        <IntegrationDialog
          kind={kind}
          saved={editing === "new" ? undefined : editing}
          takenNames={all.map(({ name }) => name)}
          onClose={() => setEditing(null)}
        />
      )}
    </section>
  );
}
