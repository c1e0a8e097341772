"""The `render` that pip installs. It stands outside the package raysplit, so that it does not wait for NumPy."""

import os
import signal
import sys
from importlib.util import find_spec


def main() -> None:
    package = find_spec("raysplit")
    assert package and package.submodule_search_locations
    program = os.path.join(package.submodule_search_locations[0], "_native", "bin", "render")
    # Python ignores these two signals, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.environ.setdefault("RAYSPLIT_PYTHON", sys.executable)
    os.execv(program, ["render", *sys.argv[1:]])
