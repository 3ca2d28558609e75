import { useQuery } from "@tanstack/react-query";
import { api } from "../../api/client";
import { queryClient } from "../../api/queries";

export const FIRST_SET = "basics";

export const pathOf = (flowKey: string, set?: string) => `/flows/${flowKey}/evaluation-sets${set ? `/${set}` : ""}`;
export const pageOf = (flowKey: string, set: string) => `/flows/${flowKey}/evaluations/${set}`;

export const useSets = (flowKey: string) =>
  useQuery({ queryKey: ["evaluation-sets", flowKey], queryFn: () => api.list<{ name: string }>(pathOf(flowKey)) });

export const refreshSets = (flowKey: string) =>
  queryClient.invalidateQueries({ queryKey: ["evaluation-sets", flowKey] });
