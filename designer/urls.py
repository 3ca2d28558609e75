from django.urls import URLPattern, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from designer import pages
from designer.api import catalogue, conversations, editor, flows, integrations, session
from designer.api.base import ID, KEY
from designer.api.errors import no_such_route, server_error
from designer.api.metrics import Metrics

_API = {
    "session": session.SessionView,
    "setup": session.Setup,
    "step-types": catalogue.StepTypes,
    "examples": catalogue.Examples,
    "validate": editor.Validate,
    "prompt": editor.SystemPrompt,
    "flows": flows.FlowList,
    f"flows/{KEY}": flows.Draft,
    f"flows/{KEY}/info": flows.Info,
    f"flows/{KEY}/export": flows.Export,
    f"flows/{KEY}/publish": flows.Publish,
    f"flows/{KEY}/previews": editor.Previews,
    "conversations": conversations.ConversationList,
    f"conversations/{ID}": conversations.ConversationDetail,
    f"conversations/{ID}/events": conversations.Events,
    f"conversations/{ID}/files": conversations.Uploads,
    f"files/{ID}": conversations.Download,
    "integration-kinds": integrations.Kinds,
    "integration-tests": integrations.Tests,
    "integrations": integrations.IntegrationList,
    f"integrations/(?P<name>{integrations.NAME})": integrations.IntegrationDetail,
    "schema": SpectacularJSONAPIView,
}

urlpatterns: list[URLPattern] = [
    *(re_path(f"^api/v1/{route}$", view.as_view()) for route, view in _API.items()),
    re_path("^healthz$", pages.health),
    re_path("^readyz$", pages.readiness),
    re_path("^metrics$", Metrics.as_view()),
    re_path("^(?!api/|static/|ws/|v1/)", pages.app),
    re_path("", no_such_route),
]
handler500 = server_error
