"""A cluster on the PostgreSQL with pgvector that `tests/install-programs.sh` installs."""

import os
from pathlib import Path
from unittest import mock

from tests.support import cluster

PROGRAMS = (Path("/opt") if os.geteuid() == 0 else Path.home() / ".cache") / "patchbay-pgvector/bin"


class VectorCluster(cluster.Cluster):
    def _postgres(self, program, *words):
        with mock.patch.object(cluster, "postgres_program", PROGRAMS.joinpath):
            super()._postgres(program, *words)
