import { lazy } from "react";
import type { PageRoute } from "../../shell/routes";

export const routes: PageRoute[] = [
  { path: "/flows/:key/browsing", component: lazy(() => import("./BrowsingPage")), role: "viewer" },
];
