import { lazy } from "react";
import type { PageRoute } from "../../shell/routes";

export const routes: PageRoute[] = [
  { path: "/flows/:key/versions/:view?", component: lazy(() => import("./VersionsPage")), role: "viewer" },
];
