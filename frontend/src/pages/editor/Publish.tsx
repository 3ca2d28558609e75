import { Button, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { ApiError, api } from "../../api/client";
import { refreshFlows, useFlowInfo } from "../../api/queries";
import type { FlowInfo } from "../../api/types";
import { useSaveState } from "../../document/saving/openFlow";
import { flush, useEditor } from "../../document/store";
import { notifyError } from "../../shell/notify";

function versionState({ version, changed }: FlowInfo): string {
  if (version === null) return "Not published";
  return changed ? `Changed since version ${version}` : `Version ${version} is live`;
}

export function Publish({ onRefused }: { onRefused(): void }) {
  const key = useEditor((state) => state.document.key);
  const saved = useSaveState((state) => state.status === "saved");
  const { data: info } = useFlowInfo(key);
  const publish = useMutation({
    mutationFn: () => flush().then(() => api.post<FlowInfo>(`/flows/${key}/publish`)),
    onSuccess({ version }) {
      notifications.show({ message: `Version ${version} is published. New conversations use it.`, color: "green" });
      return refreshFlows();
    },
    onError(error) {
      if (!(error instanceof ApiError) || error.problems.length === 0) return notifyError("Not published", error);
      useEditor.setState({ problems: error.problems });
      notifications.show({ title: "Not published", message: "Mend the errors in the list first.", color: "red" });
      onRefused();
    },
  });

  // An unchanged flow can be published again, since a version also records those of its subflows.
  const upToDate = saved && info?.version && !info.changed;
  return (
    <>
      <Text size="xs" c="dimmed" px={4}>
        {info && versionState({ ...info, changed: !upToDate })}
      </Text>
      <Button
        size="xs"
        variant={upToDate ? "default" : "filled"}
        loading={publish.isPending}
        onClick={() => publish.mutate()}
      >
        Publish
      </Button>
    </>
  );
}
