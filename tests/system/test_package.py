import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import requests
from babel.messages.pofile import read_po

from tests import texts
from tests.installation import Installation

ROOT = Path(__file__).parents[2]
CATALOGUE = Path("webapp/locale/pt_BR/LC_MESSAGES/django.po")


@pytest.fixture
def checkout(tmp_path):
    """The sources as a fresh clone has them."""
    copy = tmp_path / "checkout"
    for name in ("classifier", "webapp", "worker", "templates", "static", "scripts"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("*.mo", "__pycache__"))
    for name in ("pyproject.toml", "README.md", "manage.py"):
        shutil.copy(ROOT / name, copy)
    return copy


def test_a_wheel_serves_with_its_templates_static_files_translations_and_guide(checkout, tmp_path):
    target = tmp_path / "installed"
    install = [
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        target,
        checkout,
    ]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    shutil.rmtree(checkout)
    # -S leaves out the .pth file that points at this checkout.
    with Installation(
        tmp_path / "home", [sys.executable, "-S", str(target / "bin" / "triagem")]
    ) as installed:
        installed.environment["PYTHONPATH"] = f"{target}:{sysconfig.get_path('purelib')}"
        installed.serve()
        page = requests.get(f"{installed.url}/sign-in/").text
        assert "Esqueceu a senha?" in page
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert {requests.get(installed.url + path).status_code for path in assets} == {200}
        api = installed.person("bia")
        assert api.settled(api.upload(texts.EVICTION))["subjects"][0]["code"] == "14915"


@pytest.mark.skipif(not shutil.which("xgettext"), reason="gettext is not installed")
def test_every_message_is_translated(checkout):
    subprocess.run(
        [sys.executable, "manage.py", "makemessages", "-l", "pt_BR", "-i", "classifier"],
        cwd=checkout,
        check=True,
    )
    with (checkout / CATALOGUE).open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    assert len(messages) > 500
    assert [message.id for message in messages if message.fuzzy or not any(message.string)] == []
