"""Stands in for the potrace program, on the `potracer` package: the same outlines, far more slowly."""

import sys

import numpy as np
import potrace


def main(speck: int, steps: int) -> None:
    """Read PBM pictures, and write what the program would, as far as `potrace.polygons` reads it."""
    pictures = sys.stdin.buffer
    while header := pictures.readline():
        width, height = map(int, header.split()[1:])
        rows = np.frombuffer(pictures.read((width + 7) // 8 * height), np.uint8).reshape(height, -1)
        paper = np.unpackbits(rows, axis=1, count=width)[::-1] == 0
        path = potrace.Bitmap(paper).trace(speck, potrace.POTRACE_TURNPOLICY_BLACK, 0, opticurve=False)
        lines = ["0 g"]
        for curve in path:
            points = [curve.start_point, *(point for side in curve for point in (side.c, side.end_point))]
            lines += [
                f"{(point.x * steps + 0.5) // 1:.0f} {(point.y * steps + 0.5) // 1:.0f} {'l' if i else 'm'}"
                for i, point in enumerate(points)
            ]
        print(*lines, "endstream", sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
