"""Visit in the commands and their pictures."""

import pytest
from commands import answer, run
from effort import slow

ERRANDS = "*.S#*\n...#.\n..G..\n"
VISIT = """--wall '#' --rule 'Visit("*", BreakWalls(0))'"""


def test_solve_and_tradeoff():
    solved = answer(f"solve {VISIT} --validate", ERRANDS)
    assert (solved["cost"], solved["validation"]["ok"]) == (14, True)
    assert answer(f"solve {VISIT} -k 1", ERRANDS)["cost"] == 10
    assert "14" in run(f"tradeoff {VISIT}", ERRANDS).stdout
    assert "14" in run(f"compare {VISIT}", ERRANDS).stdout


@pytest.mark.parametrize("picture", ["a.svg", "a.svg --view layers", "a.svg --view graph", slow("a.gif")])
def test_pictures(tmp_path, picture):
    pytest.importorskip("matplotlib")
    run(f"solve {VISIT} --picture {tmp_path}/{picture}", ERRANDS)
    saved = (tmp_path / picture.split()[0]).read_bytes()
    assert b"visited (0, 0) (0, 4)" in saved if "--view" in picture else len(saved) > 1000
