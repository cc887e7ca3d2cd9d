"""`model`."""

from pathlib import Path

import click

from photoclust.cli.options import library_option
from photoclust.cli.output import print_json, shown_task
from photoclust.library.search.model_api import Model


@click.command()
@click.option("--fetch", is_flag=True, help="Download it from its publisher (88 MB).")
@click.option(
    "--from",
    "source",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Install it from a folder that holds the publisher's model.safetensors.",
)
@library_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def model(fetch: bool, source: Path | None, library_path: Path | None, as_json: bool) -> None:
    """Show or install the model that finds things by their look.

    One model serves all your libraries. Each gains from it at its next scan.
    """
    if fetch and source:
        raise click.UsageError("Give --fetch or --from, not both.")
    if source:
        Model().install_from(source)
    elif fetch:
        with shown_task() as task:
            Model().fetch(task)
    installed = Model().is_installed()
    if as_json:
        print_json({"installed": installed})
    elif installed:
        click.echo("The model is installed. A library gains from it at its next scan.")
    else:
        click.echo("The model is not installed. `photoclust model --fetch` downloads it.")


COMMANDS = [model]
