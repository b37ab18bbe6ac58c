"""The device on which a worker's encoders would run."""

import subprocess
import sys
from pathlib import Path

_DRIVERS = ("/dev/nvidiactl", "/dev/dxg")  # On Linux itself, and under Windows.
_QUESTION = "import torch; print(torch.cuda.get_device_name() if torch.cuda.is_available() else 'CPU')"


def device_name() -> str:
    """Only torch knows if it can use a GPU. It is asked in another process, which gives its memory back."""
    if not any(Path(driver).exists() for driver in _DRIVERS):
        return "CPU"
    answer = subprocess.run([sys.executable, "-P", "-c", _QUESTION], capture_output=True, text=True)
    return answer.stdout.strip() or "CPU"
