"""DINOv2 features of shaded renders. They need PyTorch, and only while indexing."""

from functools import cache
from typing import Any

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.geometry.frames import unit
from partwhole.geometry.images.render import render
from partwhole.geometry.mesh.surface import surface_axes
from partwhole.shapes.shape import Shape

MODEL = "facebook/dinov2-small"
PIXELS = 154  # 11 patches
MEAN, DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
LIGHT = unit(np.array([0.3, 0.5, 1.0]))


def dinov2_features(model: Shape) -> Array:
    """Unit vectors (12, 384), one for each of `shaded_views`."""
    torch, network = _network()
    images = ((shaded_views(model)[:, None] - MEAN) / DEVIATION).astype(np.float32)
    with torch.inference_mode():
        return unit(network(pixel_values=torch.from_numpy(images)).pooler_output.numpy())


def shaded_views(model: Shape) -> Array:
    """Grey images (12, PIXELS, PIXELS). Up is unknown, so each end of each principal axis gets two."""
    centre, principal = surface_axes(model)
    model = Shape(model.vertices - centre, model.faces)
    normals, images = unit(model.area_vectors()), []
    for axis in range(3):
        for sign in (1, -1):
            up, first, second = np.roll(principal, -axis, axis=0) * [[sign], [1], [sign]]
            # From opposite sides, so that the axes' signs, which depend on pose, only reorder the views.
            for side in (1, -1):
                towards = side * (0.8 * first + 0.5 * second) + 0.35 * up
                right = unit(np.cross(up, towards))
                axes = np.array([right, np.cross(unit(towards), right), unit(towards)])
                flat = model.vertices @ axes[:2].T
                middle = (flat.min(axis=0) + flat.max(axis=0)) / 2
                framed = Shape(model.vertices - middle @ axes[:2], model.faces)
                faces = render(framed, axes, 2 * PIXELS, 1.08 * np.abs(flat - middle).max()).face
                shades = np.append(
                    0.15 + 0.65 * np.abs(normals @ (LIGHT @ axes)), 1.0
                )  # the last is the background
                images.append(np.rot90(shades[faces]).reshape(PIXELS, 2, PIXELS, 2).mean(axis=(1, 3)))
    return np.array(images)


@cache
def _network() -> tuple[Any, Any]:
    try:
        import torch
        import transformers
    except ImportError:
        raise InputError(
            'DINOv2 needs the extra `learn`: in the project\'s folder, pip install ".[learn]"'
        ) from None
    transformers.logging.disable_progress_bar()
    try:
        return torch, transformers.AutoModel.from_pretrained(MODEL, use_safetensors=True).eval()
    except OSError as error:
        raise InputError(
            f"cannot load {MODEL}, which is downloaded on first use: {str(error).splitlines()[0]}"
        ) from None
