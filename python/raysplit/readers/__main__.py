"""python -m raysplit.readers FORMAT COMMAND FILE [ARGUMENT]: prints what the host is to make of the file.

After a failure, the last line of standard error says why. COMMAND is the one that would install the format's library.
"""

import importlib
import re
import sys

from . import Refusal


def cause_of(error: Exception) -> str:
    """The libraries' own messages take several lines, and name places in their source."""
    try:
        said = str(error)
    except UnicodeDecodeError as quoting:  # OpenUSD quotes the bytes that it could not parse.
        said = quoting.object.decode(errors="replace")
    said = re.sub(r"Error in '[^']*' at line \d+ in file \S+ : ", "", said).strip()
    return re.sub(r"[^ -~]", "?", said.partition("\n")[0])[:300] or type(error).__name__


def main() -> str | None:
    name, command, path, *arguments = sys.argv[1:]
    try:
        reader = importlib.import_module(f".{name}", __package__)
    except ImportError as error:
        return f"{cause_of(error)}; add it with: {command}"
    try:
        reader.convert(path, sys.stdout.buffer, *arguments)
    except Refusal as error:
        return cause_of(error)
    except (MemoryError, OSError) as error:
        return f"{cause_of(error)}; it may be damaged, or too large for the memory or the disk"
    except Exception as error:  # noqa: BLE001 The libraries raise many kinds for a damaged file.
        return f"it is damaged or cut off ({cause_of(error)})"
    return None


sys.exit(main())
