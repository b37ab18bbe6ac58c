"""The data folder, `TRIAGEM_HOME`."""

import os
import secrets
from pathlib import Path

from filelock import FileLock


def open_home() -> Path:
    """The data folder, created for its owner's eyes only if it is new."""
    home = Path(os.environ.get("TRIAGEM_HOME") or "~/.local/share/triagem").expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("originals", "models", "cache", "incoming"):
        (home / name).mkdir(mode=0o700, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    """This installation's own key, drawn on first use."""
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
