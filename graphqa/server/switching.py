"""Community has one database a server, so a new store is built beside the old one and switched to when it is whole."""

import dataclasses
import shutil
from pathlib import Path

from graphqa.resources import memory_share
from graphqa.server import process
from graphqa.server.folder import Folder
from graphqa.server.settings import Settings, choose_ports, write_conf

# It holds the logins, and knows the graph's database by an id that the store must then carry.
_SYSTEM_DATABASE = ("databases/system", "transactions/system")


def import_beside(folder: Folder, scratch: Path, arguments: list[str]) -> Folder:
    """Run the bulk importer into a folder of its own, which a second server can open with the same login."""
    built, settings = Folder(scratch), Settings(*choose_ports(), ports_chosen_for=str(scratch))
    write_conf(built.home, settings)
    off_heap = f"--max-off-heap-memory={memory_share(0.25, 16384)}m"
    process.run_admin(built.home, "database", "import", "full", off_heap, *arguments)
    for file in scratch.glob("*.csv"):
        file.unlink()
    _copy_system_database(folder.home / Settings.read(folder.home).data, built.home / settings.data)
    shutil.copy(folder.password_file, built.password_file)
    settings.write(built.home)
    return built


def switch_to(folder: Folder, built: Folder) -> None:
    """Rewriting the settings file is the switch. Readers wait at the folder's lock until the server is back."""
    old, source = Settings.read(folder.home), built.home / Settings.read(built.home).data
    new = dataclasses.replace(old, data="data-1" if old.data == "data-0" else "data-0")
    with folder.stopped():
        _copy_system_database(folder.home / old.data, source)
        source.rename(folder.home / new.data)
        new.write(folder.home)


def _copy_system_database(source: Path, target: Path) -> None:
    for part in _SYSTEM_DATABASE:
        shutil.rmtree(target / part, ignore_errors=True)
        shutil.copytree(source / part, target / part, ignore=shutil.ignore_patterns("database_lock"))
