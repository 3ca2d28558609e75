import { Button } from "@mantine/core";
import { Link } from "wouter";
import type { Role } from "../api/types";
import { Page } from "../shell/Page";
import { useRole } from "../shell/roles";

export default function NotAllowedPage({ needed }: { needed: Role }) {
  return (
    <Page
      title="Your role does not open this page"
      description={`It needs the role ${needed}, and yours is ${useRole()}. An admin can change that.`}
    >
      <Button component={Link} to="/">
        Go to your home page
      </Button>
    </Page>
  );
}
