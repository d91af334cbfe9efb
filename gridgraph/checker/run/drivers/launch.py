"""launch.py COPY ORIGINAL ENTRY [REQUESTS REPLIES]: run a Python solver as a judge would.

ENTRY is `__main__` for a whole program, and else `function` or `Class.method`.
"""

import atexit
import os
import sys
from types import CodeType, ModuleType, TracebackType

MARK = "\x1e"
# LeetCode imports all the names of these modules, and then the modules, so `copy` and `bisect` are modules.
PRELUDE = (
    *("typing", "string", "re", "datetime", "collections", "heapq", "bisect", "copy", "math", "random"),
    *("statistics", "itertools", "functools", "operator", "io", "sys", "json", "builtins"),
)
SORTED_CONTAINERS = ("SortedList", "SortedDict", "SortedSet")  # LeetCode has these too.


def import_prelude(module: ModuleType) -> None:
    for name in PRELUDE:
        exec(f"from {name} import *", vars(module))
    exec(f"import {', '.join(PRELUDE)}", vars(module))
    try:
        exec(f"from sortedcontainers import {', '.join(SORTED_CONTAINERS)}", vars(module))
    except ImportError:
        return


def fork_for_each_input(requests: int, replies: int) -> None:
    """Only the children return. Each has its own copy of all state."""
    if sys.platform == "win32":
        sys.exit("There are no hosts on Windows.")
    while os.read(requests, 1):
        if not (child := os.fork()):
            return
        os.write(replies, b"1" if os.waitpid(child, 0)[1] else b"0")
    sys.exit()


def leave_quickly() -> None:
    """Taking the interpreter apart would take longer than most runs."""
    for stream in filter(None, (sys.stdout, sys.__stdout__)):
        stream.flush()
    os._exit(0)


def call(code: CodeType, module: ModuleType, entry: str) -> None:
    import json

    with open(0, closefd=False) as lines:
        arguments = [json.loads(line) for line in lines]
    os.lseek(0, 0, os.SEEK_SET)  # The file may read its input too.
    sys.setrecursionlimit(550_000)
    exec(code, vars(module))
    owner, _, name = entry.rpartition(".")
    returned = getattr(getattr(module, owner)() if owner else module, name)(*arguments)
    # NumPy's numbers and arrays have `tolist`.
    text = json.dumps(returned, default=lambda value: getattr(value, "tolist", value.__repr__)())
    os.write(1, f"{MARK}{text}{MARK}".encode())


def show_error(kind: type[BaseException], error: BaseException, frames: TracebackType | None) -> None:
    """Print a traceback without this file's frames."""
    if isinstance(error, NameError) and error.name in SORTED_CONTAINERS:
        print("ModuleNotFoundError: No module named 'sortedcontainers'", file=sys.stderr)
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    sys.__excepthook__(kind, error.with_traceback(frames), frames)


def read(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()


def main() -> None:
    copy, original, entry, *channels = sys.argv[1:]
    text = read(copy)
    code = compile(text, original, "exec", dont_inherit=True)
    module = ModuleType(entry if entry == "__main__" else "solution")
    module.__file__ = original
    sys.modules[module.__name__], sys.argv, sys.excepthook = module, [original], show_error
    # Last, so that a queue.py or random.py beside the solver does not hide the library's.
    sys.path.append(os.path.dirname(original))
    if entry != "__main__":
        import_prelude(module)
    if channels:
        import_prelude(ModuleType("unused"))  # A whole program's own imports are then quick.
        fork_for_each_input(*map(int, channels))
        if (edited := read(copy)) != text:  # One host can try many edits.
            code = compile(edited, original, "exec", dont_inherit=True)
        atexit.register(leave_quickly)  # It runs after the solver's own threads and handlers.
    try:
        if entry == "__main__":
            exec(code, vars(module))
        else:
            call(code, module, entry)
    except BaseException as error:
        if channels and not (isinstance(error, SystemExit) and error.code in (None, 0)):
            os._exit(1)  # Only a fresh process's traceback is ever shown.
        raise


if __name__ == "__main__":
    main()
