"""Character sets, reference strokes and parts, behind one object that the stages are given."""

from foundry.reference.catalogue import Reference, Repertoire, bundled
from foundry.reference.charsets import BIG5_COMMON, GB2312
from foundry.reference.parts import Part
from foundry.reference.strokes import POINTS

__all__ = ["BIG5_COMMON", "GB2312", "POINTS", "Part", "Reference", "Repertoire", "bundled"]
