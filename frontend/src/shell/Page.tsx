import { Container, Group, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, useRoute } from "wouter";
import { AccountMenu } from "./AccountMenu";
import { Logo } from "./Logo";
import classes from "./Page.module.css";
import { ThemeToggle } from "./ThemeToggle";

type Props = { title: string; description?: string; actions?: ReactNode; children: ReactNode };

/** The frame of every page but the editor. */
export function Page({ title, description, actions, children }: Props) {
  return (
    <div className={classes.page}>
      <title>{`${title} · Patchbay`}</title>
      <header className={classes.header}>
        <Group gap={8} wrap="nowrap">
          <Logo />
          <Text fw={600} visibleFrom="xs">
            Patchbay
          </Text>
        </Group>
        <nav className={classes.navigation}>
          <Tab to="/">Flows</Tab>
          <Tab to="/integrations">Integrations</Tab>
        </nav>
        <Group gap={6} wrap="nowrap">
          <ThemeToggle />
          <AccountMenu />
        </Group>
      </header>
      <Container component="main" size={1000} py={36}>
        <Group justify="space-between" align="end" mb="lg">
          <div>
            <Title>{title}</Title>
            <Text c="dimmed" size="sm" mt={2}>
              {description}
            </Text>
          </div>
          <Group gap="xs">{actions}</Group>
        </Group>
        {children}
      </Container>
    </div>
  );
}

function Tab({ to, children }: { to: string; children: string }) {
  const [isCurrent] = useRoute(to);
  return (
    <Link to={to} className={classes.tab} aria-current={isCurrent ? "page" : undefined}>
      {children}
    </Link>
  );
}
