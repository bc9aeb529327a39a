import json
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import distances

import optile

LAYERS = list(Counter(distances((1, 2, 3, 4, 5, 0), 3).values()).values())


def test_layers() -> None:
    found = optile.bfs("3x2")
    assert (found.layers, found.complete, found.radius) == (LAYERS, True, 21)
    assert optile.bfs((3, 2), max_depth=4).layers == LAYERS[:5]
    assert optile.bfs(discs=4).total == 81
    assert ElementTree.fromstring(found._repr_svg_()).tag.endswith("svg")
    with pytest.raises(optile.InputError, match="discs"):
        optile.bfs("3x2", discs=3)


def test_a_diameter_is_proved_and_checked(tmp_path: Path) -> None:
    path = tmp_path / "proof.paths"
    found = optile.diameter("3x2", certificate=path)
    assert (found.status, found.lower_bound, found.upper_bound) == ("proved", 21, 21)
    assert optile.check(path, strict=True)
    path.write_bytes(path.read_bytes()[:-20])
    assert not optile.check(path)
    assert optile.diameter("3x2", at_most=20).status == "refuted"
    with pytest.raises(OSError, match="missing"):
        optile.check(tmp_path / "missing")


def test_answers_are_certified(tmp_path: Path) -> None:
    path = tmp_path / "proof.json"
    assert optile.solve("0 3/2 1", certificate=path).length == 6 and optile.check(path, strict=True)
    assert not optile.check({**json.loads(path.read_text()), "lower_bound": 8})
    optile.solve_many(optile.random("3x2", 5, seed=1), certificate=path)
    assert len(json.loads(path.read_text())["boards"]) == 5 and optile.check(path, strict=True)
    with pytest.raises(optile.FileError, match="missing"):
        optile.solve("0 3/2 1", certificate=tmp_path / "missing" / "proof.json")


def test_steiner(tmp_path: Path) -> None:
    points = [(1, 1), (3, 1), (2, 2)]
    assert optile.steiner.solve(points).steiner_length == optile.steiner.solve("(1,1) (3,1) (2,2)").steiner_length == 3
    proof = optile.steiner.certify(points, certificate=tmp_path / "proof.json")
    assert (
        proof.exact and proof.upper_bound <= optile.steiner.tour(points).move_count <= optile.steiner.reduce(points).k
    )
    assert optile.check(proof) and optile.check(tmp_path / "proof.json")
    assert optile.check({**proof.to_dict(), "steiner_length": 2}).fault
    assert "<iframe" in (proof._repr_html_() or "")


def test_hanoi() -> None:
    solution = optile.hanoi(2)
    assert solution.moves is not None and solution.moves.tolist() == [[1, 0, 1], [2, 0, 2], [1, 1, 2]]
    assert "<iframe" in (solution._repr_html_() or "")
    middle = optile.hanoi(64, range=(2**63, 2**63))
    assert middle.length == 2**64 - 1 and middle.moves is not None and middle.moves.tolist() == [[64, 0, 2]]
    assert optile.hanoi(200_000, count=True).length == 2**200_000 - 1
    assert (optile.hanoi(10, 4).length, optile.hanoi(12, 5).proven) == (49, False)
    assert optile.hanoi(start=[[2], [1], []], goal="C").length == 2
    assert "20000 bits" in repr(optile.hanoi(20_000, count=True))
    assert optile.hanoi(0).length == 0
    assert optile.verify("[[1],[],[]]", "A->C")
    with pytest.raises(optile.InputError, match="`range`"):
        optile.hanoi(2, range=(4, 4))


def test_tables(tmp_path: Path) -> None:
    assert not optile.pdb.plan("3x2", tiles=range(1, 6), cache_dir=tmp_path).tables[0]["cached"]
    (name,) = optile.pdb.build("3x2", tiles=range(1, 6), cache_dir=tmp_path).files
    assert [entry.name for entry in optile.pdb.list(cache_dir=tmp_path)] == [name]
    assert optile.pdb.stats(name, cache_dir=tmp_path)[0].histogram == LAYERS
    assert optile.pdb.verify(cache_dir=tmp_path)[0].proof == "invariants"
    with pytest.raises(optile.InputError, match="all=True"):
        optile.pdb.remove(cache_dir=tmp_path)
    optile.pdb.remove(name, cache_dir=tmp_path)
    assert optile.pdb.list(cache_dir=tmp_path) == []


def test_boards_and_solutions_draw_themselves() -> None:
    board = optile.Board([[1, 2, 3], [0, 4, 5]])
    assert {text.strip() for text in ElementTree.fromstring(board._repr_svg_()).itertext()} >= set("12345")
    answer = optile.solve(board)
    assert ElementTree.fromstring(answer._repr_svg_() or "").tag.endswith("svg")
    assert "tile 4 left" in (answer._repr_html_() or "")
    assert optile.render(board, answer.moves, format="text", at=1) == "1 2 3\n4 . 5\n"
    assert optile.solve([[0, 1, 2]]).render("text").endswith("1 2 .\n")
    assert "<b>" not in optile.render(board, title="<b>", format="html")
    assert not optile.verify(board, "L")
    with pytest.raises(optile.InputError, match="moves"):
        optile.render(board, "U5")
