import { lazy } from "react";
import type { PageRoute } from "../../shell/routes";

export const routes: PageRoute[] = [
  { path: "/", component: lazy(() => import("./FlowsPage")), role: "viewer", tab: { label: "Flows", order: 10 } },
];
