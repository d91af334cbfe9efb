"""Pointing at the line: single edits, tracebacks and sanitizers."""

import functools
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import gridgraph as gg
from gridgraph.checker.judge import Judge
from gridgraph.checker.lines import point_at
from gridgraph.checker.lines.edits import edits_of
from gridgraph.checker.lines.safety import may_harm_files
from gridgraph.checker.lines.schemata import site_of, woven
from gridgraph.checker.run.functions import Function
from gridgraph.checker.run.languages.syntax import Syntax
from gridgraph.checker.run.solvers import open_program
from gridgraph.checker.search import Scope, Search, new_inputs

PROBLEM = gg.Problem(
    "most-walls", answer=lambda case: int(case.values.sum(axis=1).max()), input="H W; rows", sides=(1, 12)
)
TOOLS = {"c": "gcc", "cpp": "g++", "java": "javac", "js": "node", "rs": "rustc", "py": sys.executable}
# Each prints the most walls in any row.
SOLVERS = {
    "py": """h, w = map(int, input().split())
best = 0
for r in range(h):
    row = input()
    walls = 0
    for c in range(w):
        walls += row[c] == '1'
    best = max(best, walls)
print(best)
""",
    "js": """const [h, w, ...rows] = require('fs').readFileSync(0, 'utf8').trim().split(/\\s+/);
let best = 0;
for (let r = 0; r < h; r++) {
    let walls = 0;
    for (let c = 0; c < w; c++) if (rows[r][c] === '1') walls++;
    best = Math.max(best, walls);
}
console.log(best);
""",
    "c": """#include <stdio.h>
char rows[12][13];
int main(void) {
    int h, w, best = 0;
    scanf("%d %d", &h, &w);
    for (int r = 0; r < h; r++) {
        int walls = 0;
        scanf("%s", rows[r]);
        for (int c = 0; c < w; c++) walls += rows[r][c] == '1';
        if (walls > best) best = walls;
    }
    printf("%d\\n", best);
}
""",
    "cpp": """#include <iostream>
#include <vector>
#define rep(i, n) for (int i = 0; i < (n); i++)
int main() {
    int h, w, best = 0;
    std::cin >> h >> w;
    std::vector<int> walls(h);
    rep(r, h) rep(c, w) {
        char cell;
        std::cin >> cell;
        walls[r] += cell == '1';
        best = std::max(best, walls[r]);
    }
    std::cout << best;
}
""",
    "java": """public class Main {
    public static void main(String[] words) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int h = in.nextInt(), w = in.nextInt(), best = 0;
        for (int r = 0; r < h; r++) {
            String row = in.next();
            int walls = 0;
            for (int c = 0; c < w; c++) if (row.charAt(c) == '1') walls++;
            best = Math.max(best, walls);
        }
        System.out.println(best);
    }
}
""",
    "rs": """fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut best = 0;
    for row in text.lines().skip(1) {
        let mut walls = 0;
        for c in 0..row.len() {
            if row.as_bytes()[c] == b'1' { walls += 1; }
        }
        best = best.max(walls);
    }
    println!("{}", best);
}
""",
}


def first_failure(judge, seed):
    return Search(judge, new_inputs(PROBLEM, seed), 0.01, Scope()).first_failure(progress=False)


def passes(judge):
    return first_failure(judge, seed=1) is None


def pointer_of(solver, seconds, passes):
    judge = Judge(solver, PROBLEM)
    return point_at(judge, [first_failure(judge, seed=0)], 0, seconds, passes)


@pytest.fixture
def point(tmp_path):
    """Put a slip in a solver. Gives the pointer, and the line of the slip."""

    def point(suffix, right, wrong, seconds=100, passes=passes):
        if not shutil.which(TOOLS[suffix]):
            pytest.skip(f"needs {TOOLS[suffix]}")
        path, code = tmp_path / f"slip.{suffix}", SOLVERS[suffix].replace(right, wrong)
        path.write_text(code)
        children = psutil.Process().children()
        with open_program(path, PROBLEM) as program:
            pointer = pointer_of(program, seconds, passes)
        assert path.read_text() == code and psutil.Process().children() == children
        return pointer, code[: code.index(wrong)].count("\n") + 1

    return point


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("suffix", "right", "wrong"),
    [
        slow("c", "c < w", "c < h"),
        slow("py", "c in range(w)", "c in range(h)"),
        slow("js", "Math.max", "Math.min"),
        slow("cpp", "walls[r] +=", "walls[r] -="),
        slow("java", "c < w", "c <= w"),
        slow("rs", "in 0..", "in 1.."),
    ],
)
def test_a_slip_is_undone(point, suffix, right, wrong):
    pointer, line = point(suffix, right, wrong)
    assert pointer.is_fix and pointer.lines == (line,)
    assert wrong in pointer.text and right in pointer.text


@pytest.mark.slow
def test_a_line_at_the_wrong_depth_is_moved(point):
    pointer, line = point("py", "    best = max(best, walls)", "best = max(best, walls)")
    assert pointer.is_fix and pointer.lines == (line,) and f"line {line} goes after" in pointer.text


@pytest.mark.parametrize(
    ("suffix", "right", "wrong"),
    [
        ("py", "row[c]", "row[c + 99]"),
        slow("js", "rows[r][c]", "rows[r + 99][c]"),
        slow("java", "charAt(c)", "charAt(c + 99)"),
        slow("rs", "()[c]", "()[c + 99]"),
        slow("cpp", "walls[r] +=", "walls[r + 99999999] +="),
    ],
)
def test_a_crash_with_no_fix_gets_its_line(point, suffix, right, wrong):
    pointer, line = point(suffix, right, wrong, seconds=0.01)
    assert not pointer.is_fix and pointer.lines == (line,) and wrong in pointer.text


@pytest.mark.slow
def test_a_line_that_prints_its_own_place_is_not_taken_for_the_crash(point):
    pointer, line = point("rs", "let mut walls = 0;", "dbg!(row);\nlet mut walls = row.as_bytes()[99];", 0.01)
    assert pointer.lines == (line + 1,)


@pytest.mark.slow
def test_a_wrong_answer_gets_the_line_of_its_undefined_behaviour(point):
    overflows = "if (w > 5) best = 2147483647 + w; printf"
    pointer, line = point("c", "printf", overflows, seconds=2, passes=lambda _: False)
    assert pointer.lines == (line,) and "overflow" in pointer.text


@pytest.mark.slow
def test_a_harmless_read_past_an_array_is_not_blamed(point):
    both = "volatile char past = rows[0][r - 1]; if (walls > best && r < 5) best = walls;"
    pointer, _ = point("c", "if (walls > best) best = walls;", both, seconds=2, passes=lambda _: False)
    assert pointer is None


@pytest.mark.posix
def test_a_function_is_edited_with_its_own_copy_of_what_it_names():
    walls = ["1"]

    def most_walls(rows):
        walls.append(walls.pop())
        return min(row.count(walls[0]) for row in rows)

    solver = Function(most_walls, "strings", PROBLEM)
    pointer = pointer_of(solver, 100, passes)
    assert pointer.lines == (most_walls.__code__.co_firstlineno + 2,) and "return max(" in pointer.text
    assert pointer_of(solver, 100, lambda _: False) is None
    assert walls == ["1"]


def test_no_line_is_blamed_for_a_fault_outside_the_source():
    def most_walls(rows):
        return max(row.count("1") for row in rows if len(row) > 0)

    wrapper = functools.wraps(most_walls)(lambda rows: most_walls(rows[:1]))
    assert pointer_of(Function(wrapper, "strings", PROBLEM), 100, passes) is None


def test_an_edit_does_not_overwrite_a_file_that_the_solver_reads(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("keep")

    def most_walls(rows):
        with open(notes, "r"):  # noqa: UP015 (an edit could put "w" there)
            return sum(row.count("w") for row in rows)

    assert pointer_of(Function(most_walls, "strings", PROBLEM), 100, passes) is None
    assert notes.read_text() == "keep"


@pytest.mark.parametrize(
    ("language", "code", "is_risky"),
    [
        ("Python", 'if debug: open(os.path.dirname(__file__) + "/in.txt", "r")', True),
        ("Python", 'rows = open(0).read(); home = 1  # open("/home/me/in.txt")', False),
        ("C", 'void f() { if (local) freopen("/home/me/out.txt", "w", stdout); }', True),
        ("C", '#include "../debug.h"\nvoid f() { freopen("out.txt", "w", stdout); }', False),
        ("C++", 'void f() { std::ofstream log("/home/me/log.txt"); }', True),
        ("Java", 'class A { Object log = new FileWriter("/home/me/log.txt"); }', True),
        ("JavaScript", "fs.writeFileSync('/home/me/log.txt', text)", True),
        ("JavaScript", "fs.readFileSync(linux ? '/dev/stdin' : '../in.txt')", False),
        ("Rust", 'fn f() { std::fs::write("/home/me/log.txt", text); }', True),
    ],
)
def test_a_program_is_edited_unless_it_could_write_outside_its_folder(language, code, is_risky):
    assert may_harm_files(Syntax(code, language), has_own_folder=True) == is_risky


def test_a_function_is_not_edited_where_an_endless_edit_could_not_be_stopped():
    def most_walls(rows):
        return min(row.count("1") for row in rows)

    with ThreadPoolExecutor() as pool:
        assert pool.submit(pointer_of, Function(most_walls, "strings", PROBLEM), 9, passes).result() is None


@pytest.mark.slow
def test_ctrl_c_leaves_nothing_running(point):
    def interrupt(_):
        raise KeyboardInterrupt

    children = psutil.Process().children()
    with pytest.raises(KeyboardInterrupt):
        point("py", "max(", "min(", passes=interrupt)
    assert psutil.Process().children() == children


def test_a_lambda_has_no_line():
    assert pointer_of(Function(lambda rows: 0, "strings", PROBLEM), 1, passes) is None


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("q.push({x, y});", "q.push({y, x});"),
        ("int dx[] = {0, 1, 0, -1};", "int dx[] = {0, 1, 0, 1};"),
        ("if ((keys & bit) == 0) f();", "if (keys & bit == 0) f();"),
        ("if (a) f(); g();", "if (a && b) f(); g();"),
        ("d[x] = e[x] + 1;", "d[x] = e[x];"),
        ("int a[1000], b[1000];", "int a[100], b[100];"),
        ("long long d[9];", "int d[9];"),
        ("g(); f();", "f(); g();"),
        ("if (c == '1') f();", "if (c == 1) f();"),
    ],
)
def test_each_kind_of_slip_has_its_edit(right, wrong):
    syntax = Syntax(f"void solve() {{ /* 벽 */ {wrong} }}", "C++")
    codes = {"".join(edit.applied(syntax.code).split()) for edit in edits_of(syntax)}
    assert "".join(f"void solve() {{ /* 벽 */ {right} }}".split()) in codes


@pytest.mark.parametrize(("suffix", "language"), [("c", "C"), ("java", "Java"), ("rs", "Rust")])
def test_all_edits_fit_in_one_program(suffix, language):
    syntax = Syntax(SOLVERS[suffix], language)
    edits = [edit for edit in edits_of(syntax) if syntax.may_parse(edit.applied(syntax.code))]
    numbered = dict(enumerate((edit for edit in edits if site_of(syntax, edit)), 1))
    code, owners = woven(syntax, numbered)
    assert len(numbered) > 50 and not Syntax(code, language).root.has_error
    assert len(owners) == code.count("\n") + 1 and set().union(*owners) == set(numbered)


NEWER_PYTHON = [
    "from itertools import batched",
    "import heapq; heapq.heappush_max([], 1)",
    'ends = {"a": 1}; f"{ends["a"]}"',
    slow("import math; math.sumprod([], [])"),
    slow("list(map(max, [], [], strict=True))"),
    "type Cell = tuple[int, int]",
    "def first[T](items: list[T]): pass",
]


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="needs a Python that lacks these")
@pytest.mark.parametrize("line", NEWER_PYTHON)
def test_newer_python_is_inconclusive(tmp_path, line):
    (path := tmp_path / "newer.py").write_text(f"{line}\n{SOLVERS['py']}")
    assert gg.check(path, PROBLEM).verdict == "inconclusive"


@pytest.mark.parametrize("line", ['f"{1 1}"', 'print(f"{1}"', 'return f"{1}"', '  f"{1}"'])
def test_a_mistake_beside_an_f_string_is_still_an_error(tmp_path, line):
    (path := tmp_path / "mistake.py").write_text(f"{line}\n{SOLVERS['py']}")
    assert gg.check(path, PROBLEM).verdict == "compile error"


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_uthash_is_no_compile_error(tmp_path):
    (path := tmp_path / "hashed.c").write_text(
        "struct seen { int key; UT_hash_handle hh; };\n"
        "int orangesRotting(int** grid, int rows, int* lengths) { return 0; }"
    )
    assert gg.check(path, "leetcode-994", budget=0.1).verdict in ("inconclusive", "wrong answer")


@pytest.mark.parametrize(
    ("language", "code", "mended"),
    [
        ("Python", "m = [(0, 1), (1, 0), (0, -1)]", "m = [(0, 1), (1, 0), (0, -1), (-1, 0)]"),
        ("JavaScript", "m = [[0, 1], [0, -1]];", "m = [[0, 1], [0, -1], [0, 0]];"),
        ("Python", "print(rounds - 1)", "print(max(rounds - 1, 0))"),
        ("C++", "int far = 1e9;", "int far = 2000000000;"),
    ],
)
def test_a_common_repair_is_among_the_edits(language, code, mended):
    syntax = Syntax(code, language)
    assert mended in [edit.applied(syntax.code) for edit in edits_of(syntax)]
