"""An offline path tracer, with NumPy arrays in and out. docs/python.md is the guide."""

from ._errors import Error, RenderWarning
from ._frame import Camera, Frame, Object
from ._renderer import Renderer
from ._scene import Scene, load

__all__ = ["Camera", "Error", "Frame", "Object", "RenderWarning", "Renderer", "Scene", "load"]
