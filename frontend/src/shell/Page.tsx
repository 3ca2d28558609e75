import { Container, Group, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { AccountMenu } from "./AccountMenu";
import { Logo } from "./Logo";
import { Navigation } from "./Navigation";
import classes from "./Page.module.css";
import { ThemeToggle } from "./ThemeToggle";

type Props = { title: string; description?: ReactNode; actions?: ReactNode; children: ReactNode };

/** The frame of most pages. */
export function Page({ title, description, actions, children }: Props) {
  return (
    <div className={classes.page}>
      <title>{`${title} · Patchbay`}</title>
      <Header />
      <Container component="main" size={1000} py={{ base: 20, sm: 36 }}>
        <Group justify="space-between" align="end" mb="lg">
          <div className={classes.heading}>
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

/** The bar on top, 48px high, for a page that lays out the rest itself. */
export function Header() {
  return (
    <header className={classes.header}>
      <Group gap={8} wrap="nowrap">
        <Logo />
        <Text fw={600} visibleFrom="sm">
          Patchbay
        </Text>
      </Group>
      <Navigation />
      <Group gap={6} wrap="nowrap">
        <ThemeToggle />
        <AccountMenu />
      </Group>
    </header>
  );
}
