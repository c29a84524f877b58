"""Stop a folder's server once its last user is gone, even when that user was killed."""

import sys
import time

from graphqa.server import process
from graphqa.server.folder import Folder


def watch(folder: Folder) -> None:
    if not folder.stop_if_unused():
        return
    server = process.find(folder.home)
    # A restarted server has a watchdog of its own.
    while server and server.is_running() and folder.stop_if_unused():
        time.sleep(1)
    if server and server.is_running() and not folder.exists:
        server.kill()


if __name__ == "__main__":
    watch(Folder(sys.argv[1]))
