"""Where the lessons are, and the student's own copy of them."""

from importlib.resources import files
from pathlib import Path

HOME_FOLDER = "dimwidgets-course"


def shipped() -> Path:
    return Path(str(files("dimwidgets.lessons")))


def notebooks(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def copy_lessons(target: Path) -> tuple[list[Path], list[Path]]:
    """The files that were copied, and those left alone because they exist: they may hold a student's work."""
    target = target.expanduser()
    target.mkdir(parents=True, exist_ok=True)
    copied, kept = [], []
    for source in [*notebooks(shipped()), *shipped().glob("*.csv")]:
        content, copy = source.read_bytes(), target / source.name
        try:
            with copy.open("xb") as file:  # a new file, so it is writable even if the install is not
                file.write(content)
            copied.append(copy)
        except FileExistsError:
            kept.append(copy)
    return copied, kept


def working_copy(chosen: Path | None) -> Path:
    """A checkout is worked on in place. An upgrade would wipe an install's lessons, so those are copied."""
    is_checkout = (shipped().parent / "pyproject.toml").exists()
    if chosen is None and is_checkout:
        return shipped()
    target = (chosen or Path.home() / HOME_FOLDER).expanduser().resolve()
    if copy_lessons(target)[0]:
        print(f"Your own copy of the lessons is in {target}")
    return target
