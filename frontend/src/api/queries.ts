import { MutationCache, QueryCache, QueryClient, useQuery } from "@tanstack/react-query";
import { ApiError, api } from "./client";
import type { Example, FlowInfo, Integration, IntegrationKind, Session, StepType } from "./types";

/** A refusal may mean that an admin has changed the user's role. */
function onError(error: Error) {
  if (error instanceof ApiError && error.status === 403) refreshSession();
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  // The server is often on this machine, so the browser being offline says nothing about it.
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: (failures, error) => error instanceof ApiError && error.status === 0 && failures < 2,
    },
    mutations: { networkMode: "always" },
  },
});

const FIXED = { staleTime: Number.POSITIVE_INFINITY };

export const useSession = () =>
  useQuery({ queryKey: ["session"], queryFn: () => api.get<Session>("/session"), ...FIXED });

export const useStepTypes = () =>
  useQuery({ queryKey: ["step-types"], queryFn: () => api.list<StepType>("/step-types"), ...FIXED });

export const useExamples = () =>
  useQuery({ queryKey: ["examples"], queryFn: () => api.list<Example>("/examples"), ...FIXED });

export const useFlows = (archived = false) =>
  useQuery({ queryKey: ["flows", { archived }], queryFn: () => api.list<FlowInfo>(`/flows?archived=${archived}`) });

export const useFlowInfo = (key: string) =>
  useQuery({ queryKey: ["flows", key], queryFn: () => api.get<FlowInfo>(`/flows/${key}/info`) });

export const useIntegrationKinds = () =>
  useQuery({
    queryKey: ["integration-kinds"],
    queryFn: () => api.list<IntegrationKind>("/integration-kinds"),
    ...FIXED,
  });

export const useIntegrations = () =>
  useQuery({ queryKey: ["integrations"], queryFn: () => api.list<Integration>("/integrations") });

export const refreshSession = () => queryClient.invalidateQueries({ queryKey: ["session"] });

/** Reloads the flow lists and every flow's info. */
export const refreshFlows = () => queryClient.invalidateQueries({ queryKey: ["flows"] });

export const refreshIntegrations = () => queryClient.invalidateQueries({ queryKey: ["integrations"] });
