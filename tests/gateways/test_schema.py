"""Schemathesis makes requests from the schema, and holds the answers to it. SCHEMA_EXAMPLES=20 tries harder."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.documents import flow

pytestmark = pytest.mark.slow

# These would connect to whatever address was made up for them, or download the embedding model.
REACHING_OUT = re.compile(
    r"(POST|PUT) /api/v1/(integration|database-tables|openapi/|step-tests|knowledge/.*/)|GET .*/tools"
)
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,"
    "response_schema_conformance,ignored_auth,negative_data_rejection,missing_required_header"
)


def test_the_api_keeps_to_its_schema(new_server, tmp_path):
    document = flow(ask={"type": "ask", "text": "Who?", "next": "ask"})
    with new_server(model=None) as server:
        known = {"key": document["key"], "id": server.chat(document, "Hi").id, "kind": "mcp"}
        schema = server.json("GET", "/schema")
        for path, methods in schema["paths"].items():
            for method in [method for method in methods if REACHING_OUT.match(f"{method.upper()} {path}")]:
                del methods[method]
        del schema["components"]["schemas"]["NewRun"]["properties"]["callback_url"]
        (tmp_path / "schema.json").write_text(json.dumps(schema))
        parameters = "".join(f'"path.{name}" = "{value}"\n' for name, value in known.items())
        (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{parameters}")
        options = {
            "url": server.url,
            "header": f"Authorization: Bearer {server.key}",
            "checks": CHECKS,
            "phases": "fuzzing",
            "max-examples": os.environ.get("SCHEMA_EXAMPLES", 1),
            "mode": "all" if "SCHEMA_EXAMPLES" in os.environ else "positive",  # wrong requests are slow to make
            "seed": 1,
            "max-redirects": 0,
            "suppress-health-check": "all",
        }
        words = [f"--{name}={value}" for name, value in options.items()]
        command = [Path(sys.executable).with_name("schemathesis"), "run", "schema.json", "--warnings=off", *words]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
