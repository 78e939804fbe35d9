"""The `dimwidgets` command. Each branch imports only what it needs, so that the others start sooner."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from dimwidgets.course import folder


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "open")
    parser = _parser()
    options, unknown = parser.parse_known_args(arguments)
    if unknown and options.command not in ("open", "demo"):
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    try:
        options.run(options, unknown)
    except (OSError, ValueError) as error:
        parser.exit(1, f"dimwidgets: {error}\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "dimwidgets",
        description="A course on dimensionality reduction. Without a command, it opens in JupyterLab.",
        epilog="Other options, such as --port=9000 or --no-browser, go on to JupyterLab or Voilà.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for run in (_open, _copy, _demo, _warmup, _export):
        command = commands.add_parser(
            run.__name__[1:], help=run.__doc__, description=run.__doc__, allow_abbrev=False
        )
        command.set_defaults(run=run)
        if run in (_copy, _export):
            command.add_argument("folder", metavar="DIR", type=Path)
        if run in (_open, _export):
            command.add_argument(
                "--course", metavar="DIR", type=Path, help="use your copy of the lessons in DIR"
            )
        if run is _demo:
            command.add_argument("name", metavar="NAME", nargs="?")
    return parser


def _open(options: argparse.Namespace, extra: list[str]) -> None:
    """open the course in JupyterLab"""
    from dimwidgets.course import servers

    servers.open_course(folder.working_copy(options.course), extra)


def _copy(options: argparse.Namespace, _: list[str]) -> None:
    """copy the lessons to DIR, keeping every file that is already there"""
    copied, kept = folder.copy_lessons(options.folder)
    print(f"Copied {len(copied)} files to {options.folder}, and kept {len(kept)} that were already there.")
    print(f'Open them with: dimwidgets --course "{options.folder}"')


def _demo(options: argparse.Namespace, extra: list[str]) -> None:
    """list the demonstrations, or open NAME as a page without code"""
    from dimwidgets.course import servers
    from dimwidgets.demos import PRESETS

    if options.name is not None:
        return servers.open_demo(options.name, extra)
    width = max(map(len, PRESETS))
    for path in folder.notebooks(folder.shipped()):
        print(path.stem)
        for preset in PRESETS.values():
            if preset.lesson == int(path.name[:2]):
                print(f"  {preset.name:{width}}  {preset.point}")


def _warmup(options: argparse.Namespace, _: list[str]) -> None:
    """compile every method now, so that nothing waits in class"""
    from dimwidgets.course.warmup import warm_up

    for name in warm_up():
        print(f"{name} is ready", flush=True)


def _export(options: argparse.Namespace, _: list[str]) -> None:
    """write the course to DIR as static pages"""
    from dimwidgets.course.pages import write_pages

    print(f"Open {write_pages(options.course or folder.shipped(), options.folder)}")
