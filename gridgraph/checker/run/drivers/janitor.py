"""janitor.py FOLDER: end the solver's processes and remove its folder, after a checker that was killed.

The checker writes "started ID" and "ended ID" for each process group. The input ends when the checker does.
"""

import os
import sys


def main() -> None:
    running = set()
    for line in sys.stdin:
        event, group = line.split()
        if event == "started":
            running.add(int(group))
        else:
            running.discard(int(group))

    # Most checks end well, and never pay for these imports.
    import shutil
    import signal
    from contextlib import suppress

    for leader in running:
        with suppress(OSError):
            if sys.platform != "win32":
                os.killpg(leader, signal.SIGKILL)
        with suppress(OSError):  # Windows has no groups, so there only the leader is ended.
            os.kill(leader, signal.SIGTERM)
    shutil.rmtree(sys.argv[1], ignore_errors=True)


if __name__ == "__main__":
    main()
