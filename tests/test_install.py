"""An installed Tenfold works outside the checkout, with its migrations and data files."""

import subprocess
import sys

import pytest

from tests.paths import ROOT

pytestmark = pytest.mark.install


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_with_pipx_and_then_from_the_folder_a_wheel_and_a_git_url(tmp_path, monkeypatch):
    for name in ("HOME", "BIN_DIR", "MAN_DIR", "COMPLETION_DIR"):
        monkeypatch.setenv(f"PIPX_{name}", str(tmp_path / name.lower()))
    run(sys.executable, "-m", "venv", "shared", cwd=tmp_path)
    shared, tenfold = tmp_path / "shared" / "bin", tmp_path / "bin_dir" / "tenfold"
    run(shared / "pip", "install", "pipx", cwd=tmp_path)

    # As the manual has it. The other routes reuse this environment, which saves installing twice.
    run(shared / "pipx", "install", ".", "--pip-args=-c constraints.txt", cwd=ROOT)
    bare = subprocess.run([tenfold, "demo"], cwd=tmp_path, capture_output=True, text=True)
    assert (bare.returncode, "tenfold[demo]" in bare.stderr) == (1, True)

    python = tmp_path / "home" / "venvs" / "tenfold" / "bin" / "python"
    pip = (python, "-m", "pip")
    run(*pip, "wheel", "--no-deps", ROOT, cwd=tmp_path)
    [wheel] = tmp_path.glob("tenfold-*.whl")
    for source in (f"{ROOT}[demo]", f"{wheel}[demo]", f"git+{ROOT.as_uri()}"):
        run(*pip, "uninstall", "-y", "tenfold", cwd=tmp_path)
        run(*pip, "install", "-c", ROOT / "constraints.txt", source, cwd=tmp_path)
        assert "Pushed from Failure" in run(tenfold, "demo", "--no-serve", cwd=tmp_path)
        count = "from bot import emojis; print(len(emojis.pictures()))"
        assert run(python, "-I", "-c", count, cwd=tmp_path) == "26\n"
