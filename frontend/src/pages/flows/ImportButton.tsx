import { Button, FileButton } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import { useRef } from "react";
import { notifyError } from "../../shell/notify";
import { useCreateFlow } from "./useCreateFlow";

export function ImportButton() {
  const create = useCreateFlow();
  // Clearing the input lets the same file be chosen again once it is mended.
  const clearInput = useRef<() => void>(null);
  function importFile(file: File | null) {
    if (file) create.mutate(file, { onError: (error) => notifyError(`${file.name} was not imported`, error) });
    clearInput.current?.();
  }
  return (
    <FileButton accept=".yaml,.yml,.json" resetRef={clearInput} onChange={importFile}>
      {(props) => (
        <Button {...props} variant="default" leftSection={<IconUpload size={16} />} loading={create.isPending}>
          Import
        </Button>
      )}
    </FileButton>
  );
}
