"""Hides the calls that Windows lacks. `pytest --without-posix` runs this in every Python that it starts."""

import os
import resource
import selectors
import signal
import subprocess

HIDDEN = {
    os: "fork forkpty killpg setsid getpgid pwrite mkfifo sched_getaffinity",
    signal: "setitimer alarm SIGALRM SIGHUP SIGQUIT",
    resource: "getrlimit setrlimit",  # psutil needs the module itself.
    selectors: "DefaultSelector",  # Windows has it, but for sockets alone.
}


def refuse_link(*arguments, **options):
    raise OSError("a required privilege is not held by the client")


def start_plainly(self, *arguments, pass_fds=(), start_new_session=False, **options):
    assert not pass_fds, "pass_fds not supported on Windows."
    start(self, *arguments, **options)


for module, names in HIDDEN.items():
    for name in names.split():
        vars(module).pop(name, None)
os.symlink = refuse_link
start, subprocess.Popen.__init__ = subprocess.Popen.__init__, start_plainly
