import re
import subprocess
import sys

import pytest

from dimwidgets.cli import main
from dimwidgets.course import folder, servers
from dimwidgets.demos import PRESETS
from tools.lessons import LESSONS


def test_copy_never_overwrites_and_restores_what_is_missing(tmp_path):
    main(["copy", str(tmp_path / "mine")])
    first, second = sorted((tmp_path / "mine").glob("*.ipynb"))[:2]
    first.write_text("my work")
    second.unlink()
    main(["copy", str(tmp_path / "mine")])
    assert first.read_text() == "my work"
    assert second.read_bytes() == LESSONS[1].read_bytes()
    assert (tmp_path / "mine/messy_sample.csv").exists()


def test_a_checkout_opens_in_place_and_options_pass_through(monkeypatch, tmp_path):
    calls = []
    monkeypatch.setattr(servers, "open_course", lambda *arguments: calls.append(arguments))
    main(["--port", "9000"])
    main(["--course", str(tmp_path), "--no-browser"])
    assert calls == [(LESSONS[0].parent, ["--port", "9000"]), (tmp_path.resolve(), ["--no-browser"])]
    assert len(folder.notebooks(tmp_path)) == len(LESSONS)


def test_a_users_option_displaces_the_default():
    defaults = {"ServerApp.ip": "127.0.0.1", "ServerApp.allow_root": True}
    assert servers._with_defaults(["--ip", "::1"], defaults) == ["--ServerApp.allow_root=True", "--ip", "::1"]


def test_demo_lists_every_preset_and_refuses_an_unknown_one(capsys):
    main(["demo"])
    assert set(re.findall(r"^  (\S+) +\S", capsys.readouterr().out, re.MULTILINE)) == set(PRESETS)
    with pytest.raises(SystemExit, match="1"):
        main(["demo", "nothing"])
    assert "no demonstration called 'nothing'" in capsys.readouterr().err


def test_export_writes_linked_pages_that_need_no_network(tmp_path):
    main(["export", str(tmp_path)])
    for lesson in LESSONS:
        page = (tmp_path / f"{lesson.stem}.html").read_text(encoding="utf-8")
        body = page.partition("<body")[2]
        assert "data:image/png" in body
        assert not re.search(r"<script|<link|src=.http|run this cell to play|\.ipynb\"", page)
        assert not re.search(r"<m[io]>\\", body)  # a LaTeX command that was not understood
        assert all((tmp_path / link).exists() for link in re.findall(r'href="(\w+\.html)', body))
    assert "<math" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_export_keeps_a_page_that_is_not_its_own(tmp_path, capsys):
    (tmp_path / "index.html").write_text("my site")
    with pytest.raises(SystemExit):
        main(["export", str(tmp_path)])
    assert "would be lost" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my site"]


WARM_THEN_USE = """
import sys
from dimwidgets.course.warmup import warm_up

def compiled():
    modules = [module for name, module in sys.modules.items() if name.startswith("dimwidgets.kernels.")]
    kernels = {k for module in modules for k in vars(module).values() if hasattr(k, "nopython_signatures")}
    return {(k.__name__, str(signature)) for k in kernels for signature in k.signatures}

list(warm_up())
warm = compiled()
from dimwidgets.demos import PRESETS
from tools.driving import advance
for preset in PRESETS.values():
    advance(preset.make(), 3)
assert warm and compiled() == warm, compiled() - warm
"""


def test_after_warmup_no_demonstration_compiles():
    subprocess.run([sys.executable, "-c", WARM_THEN_USE], check=True, cwd=LESSONS[0].parent.parent)
