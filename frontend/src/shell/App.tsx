import { lazy, Suspense } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { useSession } from "../api/queries";
import { SessionExpired } from "../pages/account/SessionExpired";
import { SetupPage } from "../pages/account/SetupPage";
import { SignInPage } from "../pages/account/SignInPage";
import { NotFoundPage } from "../pages/NotFoundPage";
import { LoadFailed, Loading } from "./Loading";

const EditorPage = lazy(() => import("../pages/editor/EditorPage"));
const FlowsPage = lazy(() => import("../pages/flows/FlowsPage"));
const IntegrationsPage = lazy(() => import("../pages/integrations/IntegrationsPage"));

export function App() {
  const session = useSession();
  if (!session.data) return session.error ? <LoadFailed query={session} /> : <Loading />;
  const { user, needs_setup } = session.data;
  return (
    <Switch>
      <Route path="/setup">{needs_setup ? <SetupPage /> : <Redirect to="/" replace />}</Route>
      <Route path="/sign-in">{needs_setup ? <Redirect to="/setup" replace /> : <SignInPage />}</Route>
      <Route>{user ? <SignedIn username={user.username} /> : <ToSignIn />}</Route>
    </Switch>
  );
}

function SignedIn({ username }: { username: string }) {
  return (
    <>
      <SessionExpired username={username} />
      <Suspense fallback={<Loading />}>
        <Switch>
          <Route path="/" component={FlowsPage} />
          <Route path="/flows/:key">{({ key }) => <EditorPage key={key} flowKey={key} />}</Route>
          <Route path="/integrations" component={IntegrationsPage} />
          <Route component={NotFoundPage} />
        </Switch>
      </Suspense>
    </>
  );
}

function ToSignIn() {
  const [next] = useLocation();
  return <Redirect to={next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`} replace />;
}
