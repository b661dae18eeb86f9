"""Keeps docs/cli.md true. To rewrite it: python tests/cli/test_reference.py"""

from pathlib import Path

import typer.main

from nosce.cli.app import app

PAGE = Path(__file__).parents[2] / "docs" / "cli.md"
HEADING = "## Commands\n"


def sections(command, name, parent=None):
    context = command.context_class(command, info_name=name, parent=parent, terminal_width=96)
    subcommands = getattr(command, "commands", {})
    if parent is None or not subcommands:
        yield f"\n### {context.command_path}\n\n```\n{command.get_help(context)}\n```\n"
    for subname, subcommand in subcommands.items():
        yield from sections(subcommand, subname, context)


def generated_page():
    written = PAGE.read_text(encoding="utf-8").split(HEADING)[0]
    return written + HEADING + "".join(sections(typer.main.get_command(app), "nosce"))


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == generated_page()


if __name__ == "__main__":
    PAGE.write_text(generated_page(), encoding="utf-8")
