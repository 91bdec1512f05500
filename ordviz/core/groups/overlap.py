"""Which groups can be placed on one latent scale. The pattern of empty cells decides it.

A group that uses a middle category cannot be infinitely wider than that category. A group with
answers on both sides of a category cannot be infinitely narrower than it. The likelihood has a
finite maximum exactly when these bounds chain from every group to every other and back.
Otherwise it keeps rising as some groups shrink to a point beside the rest, and the table falls
apart into components, each with a scale of its own.
"""

import numpy as np

from ordviz.core.arrays import Flags


def components(used: Flags, equal_variance: bool, firm: bool = False) -> list[Flags]:
    """Masks of the groups that share a scale, from a G × K mask of the cells with answers.

    A group may be in no component. `firm` ignores the bounds that rest on empty tails alone, which
    can be too weak to give a usable estimate.
    """
    if firm and equal_variance:
        used = used & (used.sum(axis=1, keepdims=True) > 1)
    used = used[:, used.any(axis=0)]
    up_to, down_to = used.cumsum(axis=1), used[:, ::-1].cumsum(axis=1)[:, ::-1]
    # Answers at or below each threshold, and answers above it.
    crosses = (up_to[:, :-1] > 0) & (down_to[:, 1:] > 0)
    straddles, uses = crosses[:, :-1] & crosses[:, 1:], used[:, 1:-1]
    if equal_variance:
        return _location_components(crosses, straddles, uses)
    return _scale_components(straddles, uses & straddles if firm else uses)


def _scale_components(straddles: Flags, uses: Flags) -> list[Flags]:
    # bounded[j, k]: the width of middle category j is at most a multiple of that of k.
    bounded = straddles.T.astype(float) @ uses > 0
    for between in range(len(bounded)):
        bounded |= bounded[:, between, None] & bounded[between]
    mutual = bounded & bounded.T
    firsts = [k for k, peers in enumerate(mutual) if peers[k] and not peers[:k].any()]
    return [(straddles @ mutual[k]) & (uses @ mutual[k]) for k in firsts]


def _location_components(crosses: Flags, straddles: Flags, uses: Flags) -> list[Flags]:
    """With one spread for all, only a category that nobody straddles can split the table."""
    if crosses.shape[1] == 0:
        return []
    finite = straddles.any(axis=0)
    run = np.concatenate([[0], np.cumsum(~finite)])
    members = (
        (crosses @ (run == k)) | (uses @ (finite & (run[1:] == k))) for k in range(run[-1] + 1)
    )
    return [mask for mask in members if mask.any()]
