"""A throwaway PostgreSQL and Redis on loopback. As a script, it runs a command with both.

It needs only the standard library, as it runs before anything is installed.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def until(condition, seconds=90, every=0.05):
    """Returns the first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(every)
    return value


class Postgres:
    def __init__(self, folder):
        self.port, self.process, self._folder = free_port(), None, folder
        self.url = f"postgres://triagem@127.0.0.1:{self.port}/postgres"
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
        path = os.pathsep.join([os.environ["PATH"], *map(str, debian[-1:])])
        self._options = {"cwd": folder, "env": os.environ | {"PATH": path}, "stdout": subprocess.DEVNULL}
        folder.mkdir()
        if os.getuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "postgres")
            self._options["user"] = "postgres"
        options = "--username triagem --auth trust --encoding UTF8 --locale C.UTF-8 --no-sync"
        subprocess.run(["initdb", folder, *options.split()], check=True, **self._options)

    def start(self):
        command = ["postgres", "-D", self._folder, "-p", str(self.port), "-h", "127.0.0.1", "-k", ""]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._options)

    def answers(self):
        return subprocess.run(["pg_isready", "-d", self.url], **self._options).returncode == 0

    def stop(self):
        """With no checkpoint and no goodbye, so the next start recovers as from a crash."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()


class Redis:
    def __init__(self, folder):
        self.port, self.process, self._folder = free_port(), None, folder
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.DEVNULL)

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False

    def stop(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def services(folder):
    """Yields both, keeping their files in `folder`, and names them in the environment meanwhile."""
    folder.chmod(0o711)
    both = {"DATABASE_URL": Postgres(folder / "postgres"), "REDIS_URL": Redis(folder)}
    try:
        for name, service in both.items():
            service.start()
            until(service.answers)
            os.environ[name] = service.url
        yield both.values()
    finally:
        for name, service in both.items():
            os.environ.pop(name, None)
            if service.process:
                service.stop()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with tempfile.TemporaryDirectory() as name, services(Path(name)):
        sys.exit(subprocess.call(sys.argv[1:]))
