import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "packaging/add_to_desktop.py"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")


def add(program, share):
    environment = {**os.environ, "XDG_DATA_HOME": str(share)}
    return subprocess.run([sys.executable, SCRIPT, program], env=environment, capture_output=True, text=True)


def test_the_menu_entry_starts_the_program_and_claims_project_files(tmp_path):
    program = tmp_path / "my $5 apps/cresceptron"
    program.parent.mkdir()
    program.touch()
    assert add(program, tmp_path).returncode == 0
    entry = (tmp_path / "applications/cresceptron.desktop").read_text().splitlines()
    assert rf'Exec="{tmp_path}/my \\$5 apps/cresceptron" %F' in entry
    assert "MimeType=application/x-cresceptron;" in entry
    assert "*.cresceptron" in (tmp_path / "mime/packages/cresceptron.xml").read_text()
    assert (tmp_path / "icons/hicolor/256x256/apps/cresceptron.png").stat().st_size > 0


def test_a_missing_program_gets_no_entry(tmp_path):
    result = add(tmp_path / "nowhere", tmp_path)
    assert result.returncode != 0
    assert "there is no program at" in result.stderr
    assert list(tmp_path.iterdir()) == []
