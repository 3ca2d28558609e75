"""What the examples need in order to run with nothing to set up but a model."""

from pathlib import Path

import flows

_PACKAGE = Path(flows.__file__).parent
# The wheel holds them inside the package.
EXAMPLES = next(folder for folder in (_PACKAGE / "examples", _PACKAGE.parent / "examples") if folder.is_dir())
