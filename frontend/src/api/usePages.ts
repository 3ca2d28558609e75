import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { api, type ListPage, nextPath } from "./client";

/** A long list, loaded a page at a time. */
export function usePages<T>(key: string, path: string, refetchInterval?: number) {
  return useInfiniteQuery({
    queryKey: [key, "pages", path],
    queryFn: ({ pageParam, signal }) => api.get<ListPage<T>>(pageParam, signal),
    initialPageParam: path,
    getNextPageParam: nextPath,
    select: ({ pages }) => pages.flatMap(({ results }) => results),
    placeholderData: keepPreviousData,
    refetchInterval,
  });
}
