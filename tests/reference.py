"""Where the reference data is: `TRIAGEM_SHARED`, or a `shared` folder beside the checkout."""

import os
from pathlib import Path

SHARED = Path(os.environ.get("TRIAGEM_SHARED") or Path(__file__).resolve().parents[2] / "shared")
