import { lazy } from "react";
import type { PageRoute } from "../../shell/routes";

export const routes: PageRoute[] = [
  { path: "/flows/:key/channels/:section?", component: lazy(() => import("./ChannelsPage")), role: "viewer" },
];
