"""`config`."""

from dataclasses import asdict

import click

from photoclust.cli.options import with_library
from photoclust.cli.output import print_json, print_table
from photoclust.library.api import Library
from photoclust.library.presets import PRESET_VALUES
from photoclust.library.setting_texts import PRESETS, SETTINGS

_VALUES = "\n".join(f"{key}: {', '.join(setting.values)}" for key, setting in SETTINGS.items())


@click.command(epilog=f"\b\n{_VALUES}")
@click.argument(
    "key", required=False, metavar="[KEY]", type=click.Choice(list(SETTINGS), case_sensitive=False)
)
@click.argument("value", required=False)
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS), case_sensitive=False),
    help="Change the settings to suit one kind of photo.",
)
@with_library
def config(
    library: Library, key: str | None, value: str | None, preset: str | None, as_json: bool
) -> None:
    """Show the library's settings, or change one.

    A change takes effect at the next scan, and keeps all verdicts and names.
    """
    changes = dict(PRESET_VALUES[preset]) if preset else {}
    if key and value is not None:
        changes[key] = value.lower()
        if changes[key] not in (known := SETTINGS[key].values):
            raise click.UsageError(f"{key} can be {', '.join(known)}, but not {value!r}.")
    before = library.settings()
    after = library.configure(**changes) if changes else before
    if after != before:
        click.echo("The change takes effect at the next scan.", err=True)
    values = asdict(after)
    if as_json:
        print_json(values)
    elif key:
        click.echo(values[key])
    else:
        rows = [(k, v, SETTINGS[k].values[v].text) for k, v in values.items()]
        print_table(["Setting", "Value", "Meaning"], rows)


COMMANDS = [config]
