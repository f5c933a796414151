"""The `eternity2` command. Each command imports its own machinery when it runs, to keep start-up short."""

import os
import sys
import warnings
from typing import Annotated

import typer

from .. import __version__
from ..model.text import Eternity2Error
from . import analysis, bench, cluster, files, hunt, jobs, site, solve

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    solve.solve,
    hunt.hunt,
    files.check,
    files.convert,
    files.generate,
    files.render,
    analysis.estimate,
    analysis.census,
    bench.bench,
    site.serve,
    site.build,
):
    app.command()(command)
app.add_typer(jobs.app, name="jobs")
app.add_typer(cluster.app, name="cluster")


@app.callback(invoke_without_command=True)
def _root(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Play, study and attack Eternity II and other edge-matching puzzles."""
    if version:
        print(__version__)
        raise typer.Exit


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        app()
    except Eternity2Error as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        print(f"error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}", file=sys.stderr)
        sys.exit(2)
