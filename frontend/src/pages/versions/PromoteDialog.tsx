import { Alert, Button, Modal, Stack, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError, api } from "../../api/client";
import { refreshFlows } from "../../api/queries";
import { DialogFooter } from "../../shell/DialogFooter";
import { Causes } from "./Causes";
import { Changes } from "./Changes";

export type Promotion = { version: number; to: string };

export function PromoteDialog({ flowKey, version, to, onClose }: Promotion & { flowKey: string; onClose(): void }) {
  const [missing, setMissing] = useState<string[]>([]);
  const promote = useMutation({
    mutationFn: (allow_missing: boolean) =>
      api.put(`/flows/${flowKey}/environments/${to}/version`, { version, allow_missing }),
    onSuccess() {
      notifications.show({ message: `Version ${version} is live in ${to}.`, color: "green" });
      onClose();
      return refreshFlows();
    },
    onError: (error) => setMissing(error instanceof ApiError ? error.problems.map(({ message }) => message) : []),
  });
  const notice =
    missing.length > 0 ? (
      <Causes title={`Not promoted: these are missing in ${to}`} causes={missing} bindingsOf={flowKey} />
    ) : (
      promote.error && <Alert color="red">{promote.error.message}</Alert>
    );
  return (
    <Modal opened title={`Promote version ${version} to ${to}`} size={1080} onClose={onClose}>
      <Stack gap="xs">
        <Text size="sm">
          New conversations in {to} will use it, with the bindings there. Running ones keep their version.
        </Text>
        <Changes flowKey={flowKey} between={{ environment: to, after: version }} />
      </Stack>
      <DialogFooter notice={notice}>
        <Button variant="default" onClick={onClose}>
          Cancel
        </Button>
        {missing.length > 0 && (
          <Button variant="default" disabled={promote.isPending} onClick={() => promote.mutate(true)}>
            Promote anyway
          </Button>
        )}
        <Button loading={promote.isPending} onClick={() => promote.mutate(false)}>
          Promote
        </Button>
      </DialogFooter>
    </Modal>
  );
}
