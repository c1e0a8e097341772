"""What the package raises, and what it warns of."""


class Error(Exception):
    """Bad input, or a device that failed. The message is the one that `render` would print."""


class RenderWarning(UserWarning):
    """Something in the input was left out or guessed. Under `strict` it is an Error instead."""
