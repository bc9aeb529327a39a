import os
from collections import deque
from collections.abc import Iterator

import pytest

Tiles = tuple[int, ...]


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Keeps the tests out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPTILE_CACHE_DIR", os.fspath(tmp_path_factory.mktemp("cache")))
        yield


def neighbours(tiles: Tiles, width: int) -> dict[str, Tiles]:
    blank = tiles.index(0)
    row, column = divmod(blank, width)
    found = {}
    for letter, (y, x) in {
        "u": (row - 1, column),
        "l": (row, column - 1),
        "r": (row, column + 1),
        "d": (row + 1, column),
    }.items():
        if 0 <= x < width and 0 <= y < len(tiles) // width:
            child = list(tiles)
            child[blank], child[y * width + x] = child[y * width + x], 0
            found[letter] = tuple(child)
    return found


def distances(goal: Tiles, width: int) -> dict[Tiles, int]:
    """Plain breadth-first search."""
    known, queue = {goal: 0}, deque([goal])
    while queue:
        tiles = queue.popleft()
        for child in neighbours(tiles, width).values():
            if child not in known:
                known[child] = known[tiles] + 1
                queue.append(child)
    return known
