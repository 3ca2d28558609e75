import { ActionIcon, Menu } from "@mantine/core";
import { IconLogout, IconUserCircle } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api } from "../api/client";
import { useSession } from "../api/queries";
import { notifyError } from "./notify";

export function AccountMenu() {
  const user = useSession().data?.user;
  const signOut = useMutation({
    mutationFn: () => api.delete("/session"),
    // A fresh page holds nothing of this user's in memory.
    onSuccess: () => location.assign("/sign-in"),
    onError: (error) => notifyError("You are still signed in", error),
  });
  return (
    <Menu position="bottom-end" width={200}>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label="Account">
          <IconUserCircle size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Signed in as {user?.username}</Menu.Label>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={() => signOut.mutate()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
