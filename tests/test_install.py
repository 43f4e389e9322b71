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


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Tenfold, installed as the manual has it. The other routes reuse its environment."""
    home = tmp_path_factory.mktemp("pipx")
    run(sys.executable, "-m", "venv", "shared", cwd=home)
    shared = home / "shared" / "bin"
    run(shared / "pip", "install", "pipx", cwd=home)
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HOME", "BIN_DIR", "MAN_DIR", "COMPLETION_DIR"):
            patch.setenv(f"PIPX_{name}", str(home / name.lower()))
        run(shared / "pipx", "install", ".", "--pip-args=-c constraints.txt", cwd=ROOT)
    tenfold = home / "bin_dir" / "tenfold"
    bare = subprocess.run([tenfold, "demo"], cwd=home, capture_output=True, text=True)
    assert (bare.returncode, "tenfold[demo]" in bare.stderr) == (1, True)
    return home


@pytest.mark.parametrize("route", ["folder", "wheel", "git"])
def test_with_pipx_and_then_from(home, route):
    python = home / "home" / "venvs" / "tenfold" / "bin" / "python"
    pip, source = (python, "-m", "pip"), ROOT
    if route == "wheel":
        run(*pip, "wheel", "--no-deps", ROOT, cwd=home)
        [source] = home.glob("tenfold-*.whl")
    wanted = f"tenfold[demo] @ git+{ROOT.as_uri()}" if route == "git" else f"{source}[demo]"
    run(*pip, "uninstall", "-y", "tenfold", cwd=home)
    run(*pip, "install", "-c", ROOT / "constraints.txt", wanted, cwd=home)
    assert "1 gets through" in run(home / "bin_dir" / "tenfold", "demo", "--no-serve", cwd=home)
    count = "from bot import emojis; print(len(emojis.pictures()))"
    assert run(python, "-I", "-c", count, cwd=home) == "26\n"
