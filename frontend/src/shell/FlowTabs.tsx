import { Link, useLocation } from "wouter";
import classes from "./Page.module.css";
import { covers, useRole } from "./roles";
import { routes } from "./routes";

const TABS = ["Conversations", "Evaluations", "Versions", "Channels", "Monitoring"];

/** A flow's pages: those that are registered as `/flows/:key/<tab>`, and that this role may open. */
export function FlowTabs({ flowKey, current }: { flowKey: string; current?: string }) {
  const role = useRole();
  const [location] = useLocation();
  const here = current ?? location.split("/")[3] ?? "";
  const mayOpen = (part: string) =>
    routes.some(
      (route) => route.path.startsWith(`/flows/:key/${part}`) && (route.role === "anyone" || covers(role, route.role)),
    );
  const tabs = TABS.map((label) => ({ label, part: label.toLowerCase() })).filter(({ part }) => mayOpen(part));
  return (
    <nav className={classes.navigation} aria-label="This flow">
      {[{ label: "Editor", part: "" }, ...tabs].map(({ label, part }) => (
        <Link
          key={part}
          to={`/flows/${flowKey}${part && `/${part}`}`}
          className={classes.tab}
          aria-current={part === here ? "page" : undefined}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
