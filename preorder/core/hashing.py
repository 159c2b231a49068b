"""64-bit keys for search states, translations and tuples. Collisions are too rare to check for."""

from preorder.core.compiled import inline


@inline
def mix(key: int, value: int) -> int:
    key = (key ^ value ^ 0x2545F4914F6CDD1D) * 0x5851F42D4C957F2D
    return key ^ ((key >> 29) & 0x7FFFFFFFF)
