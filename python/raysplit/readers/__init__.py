"""The readers of the formats whose libraries are Python's. host/base/readers.h runs each in a process of its own.

They import nothing from the rest of the package, since an installed tree has them without it.
"""


class Refusal(Exception):
    """A cause that is told as it is. Any other exception is taken for damage to the file."""
