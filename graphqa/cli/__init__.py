"""The command line. Results go to stdout, and everything else to stderr."""

import sys

import typer

from graphqa import GraphQAError
from graphqa.cli import asking, data, models, servers
from graphqa.cli.output import printable

app = typer.Typer(
    help="Ask a knowledge base in Neo4j questions in Chinese or English.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for command in (asking.demo, data.load, asking.ask, asking.browse, data.export):
    app.command()(command)
app.command("eval")(models.evaluate)
for other in (models.train, servers.fetch, servers.start, servers.stop, servers.status):
    app.command()(other)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except GraphQAError as error:
        sys.exit(f"Error: {printable(str(error))}")
    except OSError as error:
        sys.exit(f"Error: {printable(str(error))}; check the path, its permissions and free disk space.")
