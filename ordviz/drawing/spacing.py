"""Keeping labels off one another."""

from collections.abc import Sequence


def spread_out(
    wanted: Sequence[float], sizes: Sequence[float], low: float, high: float
) -> list[float]:
    """Centres along one line, in the wanted order and as near it as they can be without touching.

    Examples
    --------
    >>> spread_out([5, 5, 20], [4, 4, 4], 0, 20)
    [3.0, 7.0, 18.0]
    """
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    # Labels that touch move as one block: (members, sum of their wanted left edges, size).
    blocks: list[tuple[list[int], float, float]] = []

    def left_edge(block: tuple[list[int], float, float]) -> float:
        members, pull, size = block
        return max(min(pull / len(members), high - size), low)

    for i in order:
        block = ([i], wanted[i] - sizes[i] / 2, float(sizes[i]))
        while blocks and left_edge(blocks[-1]) + blocks[-1][2] > left_edge(block):
            members, pull, size = blocks.pop()
            block = (members + block[0], pull + block[1] - size * len(block[0]), size + block[2])
        blocks.append(block)
    centres = [0.0] * len(wanted)
    for block in blocks:
        edge = left_edge(block)
        for i in block[0]:
            centres[i] = edge + sizes[i] / 2
            edge += sizes[i]
    return centres


def thin_out(centres: Sequence[float], sizes: Sequence[float]) -> list[int]:
    """The positions of the labels to keep, left to right, so that none touches the one before.

    Examples
    --------
    >>> thin_out([0, 3, 6], [4, 4, 4])
    [0, 2]
    """
    kept, edge = [], -float("inf")
    for i in sorted(range(len(centres)), key=centres.__getitem__):
        if centres[i] - sizes[i] / 2 >= edge:
            kept.append(i)
            edge = centres[i] + sizes[i] / 2
    return kept


def standing_aside(
    wanted: Sequence[float], sizes: Sequence[float], low: float, high: float
) -> list[tuple[int, float]]:
    """The position and centre of each label. Some are left out only if all cannot fit.

    Examples
    --------
    >>> standing_aside([5, 5], [4, 4], 0, 20), standing_aside([2, 3, 6], [4, 4, 4], 0, 8)
    ([(0, 3.0), (1, 7.0)], [(0, 2.0), (2, 6.0)])
    """
    kept = list(range(len(wanted)))
    if sum(sizes) > high - low:
        ends = zip(wanted, sizes, strict=True)
        kept = thin_out([min(max(x, low + s / 2), high - s / 2) for x, s in ends], sizes)
    centres = spread_out([wanted[i] for i in kept], [sizes[i] for i in kept], low, high)
    return list(zip(kept, centres, strict=True))
