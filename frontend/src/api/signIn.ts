import { create } from "zustand";

/** Whether the session ran out while the app was open. The page stays mounted, so unsaved work survives. */
export const useSessionExpired = create(() => false);

/** Asks the author to sign in again, and resolves once they have. */
export function signInAgain(): Promise<void> {
  useSessionExpired.setState(true);
  return new Promise((resolve) => {
    const unsubscribe = useSessionExpired.subscribe(() => {
      unsubscribe();
      resolve();
    });
  });
}
