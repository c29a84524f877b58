"""Set up .venv if it needs it, then run the demo or the tests in it.

python run.py demo
python run.py test [PYTEST ARGUMENTS]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(requirement: str) -> None:
    project = hashlib.sha256(requirement.encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ROOT / ".venv" / f"installed-{project[:12]}"
    if stamp.exists():
        return
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    # Compiling all of torch takes longer than fetching it, and little of it is ever imported.
    pip = [PYTHON, "-m", "pip", "install", "--no-compile", "--editable", requirement]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("Installing failed; fix the cause that pip gives above, then run this again.")
    stamp.touch()


def main(task: str = "", *arguments: str) -> int:
    if task == "demo":
        install(".")
        return subprocess.call([PYTHON, "-P", "-m", "graphqa", "demo", *arguments])
    if task == "test":
        install(".[dev]")
        if not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
            subprocess.call([PYTHON, "-m", "playwright", "install", "--only-shell", "chromium"])
        return subprocess.call([PYTHON, "-P", "-m", "pytest", *arguments], cwd=ROOT)
    sys.exit(__doc__)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("graphqa needs Python 3.11 or later.")
    sys.exit(main(*sys.argv[1:]))
