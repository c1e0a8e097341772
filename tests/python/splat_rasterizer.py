"""A plain rasterizer of Gaussian splats, after Kerbl et al. 2023: it projects each to an ellipse, sorts them by the
depth of their centres, and blends them in linear light. Several samples to a pixel stand in for its blur."""

import math
from dataclasses import dataclass

import numpy as np
from splat_files import Array, Splats, unit

LEAST_OPACITY = 1 / 255
BATCH_SPLATS = 2000


@dataclass
class View:
    eye: Array
    target: Array
    up: Array
    fov: float
    size: int  # The picture is square.

    def as_scene(self) -> str:
        eye, target, up = (" ".join(map(str, vector)) for vector in (self.eye, self.target, self.up))
        return (
            f"[camera]\nposition = {eye}\nlook_at = {target}\nup = {up}\nfov = {self.fov}\n"
            f"[render]\nwidth = {self.size}\nheight = {self.size}\n[film]\nfilter = box\n"
        )


def to_linear(encoded: Array) -> Array:
    encoded = np.clip(encoded, 0, 1)
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: Array) -> Array:
    linear = np.clip(linear, 0, 1)
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def psnr(first: Array, second: Array) -> float:
    """In decibels, of linear pixels as a display shows them."""
    return float(-10 * np.log10(np.mean((to_srgb(first) - to_srgb(second)) ** 2)))


def harmonic(degree: int, order: int, directions: Array) -> Array:
    """A real spherical harmonic, from its definition by Legendre's polynomials, with the Condon-Shortley phase."""
    x, y, z = directions.T
    m = abs(order)
    scale = math.sqrt((2 * degree + 1) / (4 * math.pi) * math.factorial(degree - m) / math.factorial(degree + m))
    around = (x + 1j * y) ** m * (math.sqrt(2) if m else 1)
    legendre = np.polynomial.Legendre.basis(degree).deriv(m)(z)
    return (-1) ** m * scale * legendre * (around.imag if order < 0 else around.real)


def colors_from(splats: Splats, eye: Array) -> Array:
    directions, colors = unit(splats.centres - eye), splats.colors.copy()
    terms = [(degree, order) for degree in (1, 2, 3) for order in range(-degree, degree + 1)]
    for coefficients, (degree, order) in zip(splats.harmonics.transpose(1, 0, 2), terms):
        colors += harmonic(degree, order, directions)[:, None] * coefficients
    return to_linear(colors)


def scaled_axes(splats: Splats) -> Array:
    """Each splat's three axes as rows, as long as its deviations."""
    w, v = splats.rotations[:, None, :1], splats.rotations[:, None, 1:]
    turned = np.eye(3) + 2 * np.cross(v, np.cross(v, np.eye(3)) + w * np.eye(3))
    return turned * splats.deviations[:, :, None]


def rasterize(splats: Splats, view: View, samples_across: int = 3) -> Array:
    """Linear red, green and blue over black, and alpha."""
    side = view.size * samples_across
    forward = unit(np.subtract(view.target, view.eye))
    right = unit(np.cross(forward, view.up))
    to_camera = np.stack([right, np.cross(forward, right), forward], 1)
    points, axes = (splats.centres - view.eye) @ to_camera, scaled_axes(splats) @ to_camera
    focal, slopes = side / 2 / math.tan(math.radians(view.fov) / 2), points[:, :2] / points[:, 2:]
    centres = side / 2 - 0.5 + focal * slopes
    flat = (axes[:, :, :2] - axes[:, :, 2:] * slopes[:, None]) * focal / points[:, 2, None, None]
    covariances = flat.transpose(0, 2, 1) @ flat + 1e-9 * np.eye(2)
    conics, colors = np.linalg.inv(covariances), colors_from(splats, view.eye)
    reach = np.sqrt(2 * np.log(np.maximum(splats.opacities / LEAST_OPACITY, 1)))
    halves = reach[:, None] * np.sqrt(covariances[:, [0, 1], [0, 1]])
    low = np.clip(np.ceil(centres - halves), 0, side).astype(int)
    sizes = np.clip(np.floor(centres + halves) + 1, 0, side).astype(int) - low
    order = np.argsort(points[:, 2])
    order = order[points[order, 2] > 0]

    picture, log_left = np.zeros((side * side, 3)), np.zeros(side * side)
    for batch in np.array_split(order, len(order) // BATCH_SPLATS + 1):
        counts = sizes[batch].prod(1)
        splat = np.repeat(batch, counts)
        row, column = np.divmod(np.arange(len(splat)) - np.repeat(np.cumsum(counts) - counts, counts), sizes[splat, 0])
        x, y = low[splat, 0] + column, low[splat, 1] + row
        dx, dy = x - centres[splat, 0], y - centres[splat, 1]
        power = conics[splat, 0, 0] * dx * dx + 2 * conics[splat, 0, 1] * dx * dy + conics[splat, 1, 1] * dy * dy
        alpha, pixel = np.minimum(splats.opacities[splat] * np.exp(-power / 2), 0.9999), y * side + x
        kept = np.flatnonzero(alpha >= LEAST_OPACITY)
        kept = kept[np.argsort(pixel[kept], kind="stable")]
        splat, alpha, pixel = splat[kept], alpha[kept], pixel[kept]
        # Each pixel's splats now lie together, the nearest first. A running sum gives what those in front let pass.
        logs = np.log1p(-alpha)
        before = np.cumsum(logs) - logs
        weights = alpha * np.exp(log_left[pixel] + before - before[np.searchsorted(pixel, pixel)])
        for channel in range(3):
            picture[:, channel] += np.bincount(pixel, weights * colors[splat, channel], side * side)
        log_left += np.bincount(pixel, logs, side * side)
    pixels = np.column_stack([picture, 1 - np.exp(log_left)])
    return pixels.reshape(view.size, samples_across, view.size, samples_across, 4).mean((1, 3))
