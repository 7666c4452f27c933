"""Colour names, judged by hue so that shading and dim light leave them alone."""

import numpy as np

from controllers.geometry import Array

HUES = {"red": 15, "orange": 42, "yellow": 72, "green": 170, "blue": 260, "purple": 335}  # ends, °
COLOURS = (*HUES, "black", "white", "grey")
VIVID = 0.4  # least saturation of a hue
DARK, BRIGHT = 0.16, 0.6  # values below and above which a dull pixel is black and white


def colour_indices(rgb: Array) -> Array:
    """Each pixel's place in `COLOURS`."""
    red, green, blue = rgb.T
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    hue = np.degrees(np.arctan2(np.sqrt(3) * (green - blue), 2 * red - green - blue)) % 360
    return np.select(
        [value < DARK, chroma >= VIVID * value, value > BRIGHT],
        [
            COLOURS.index("black"),
            np.searchsorted(list(HUES.values()), hue) % len(HUES),
            COLOURS.index("white"),
        ],
        COLOURS.index("grey"),
    )
