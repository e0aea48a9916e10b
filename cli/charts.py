"""Histograms in text."""

from collections.abc import Callable, Mapping

_ROWS = 20
_WIDTH = 36


def bars(heights: Mapping[int, float], label: Callable[[float], str]) -> list[tuple[str, str, str]]:
    """A row for each value, or for each equal stretch of values if there are many."""
    low, high = min(heights), max(heights)
    step = 1 if high - low < _ROWS * 1.5 else -(-(high - low + 1) // _ROWS)
    stretches = dict.fromkeys(range(low, high + 1, step), 0.0)
    for value, height in heights.items():
        stretches[value - (value - low) % step] += height
    tallest = max(stretches.values()) or 1
    return [
        (
            f"{start}" if step == 1 else f"{start} to {min(start + step - 1, high)}",
            label(height),
            "█" * round(_WIDTH * height / tallest),
        )
        for start, height in stretches.items()
    ]
