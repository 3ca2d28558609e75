import { Button, Center, EmptyState, Loader } from "@mantine/core";
import { IconCloudOff } from "@tabler/icons-react";
import type { QueryObserverBaseResult } from "@tanstack/react-query";

export function Loading() {
  return (
    <Center mih="50vh" role="status" aria-label="Loading">
      <Loader size="sm" color="gray" />
    </Center>
  );
}

export function LoadFailed({ query }: { query: QueryObserverBaseResult }) {
  return (
    <Center mih="50vh" role="alert">
      <EmptyState icon={<IconCloudOff />} title="This could not be loaded" description={query.error?.message}>
        <EmptyState.Actions>
          <Button variant="default" loading={query.isFetching} onClick={() => query.refetch()}>
            Try again
          </Button>
        </EmptyState.Actions>
      </EmptyState>
    </Center>
  );
}
