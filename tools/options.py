"""The options that several commands share, as decorators."""

from __future__ import annotations

import click

from hexrules.tools.terminal import JSON_WANTED


def _settings(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for setting in given:
        name, equals, value = setting.partition("=")
        if not equals or not name.strip():
            raise click.BadParameter(f"Write `name=value`, not `{setting}`.")
        settings[name.strip()] = value.strip()
    return settings


def _note_json(context: click.Context, parameter: click.Parameter, wanted: bool) -> bool:
    context.meta[JSON_WANTED] = wanted  # So that an error is printed as JSON too.
    return wanted


scenario_argument = click.argument("scenario", type=click.Path(readable=False))
rules_option = click.option(
    "--rules",
    metavar="RULESET",
    multiple=True,
    help="A shipped name or a rule file, in place of the scenario's rules. Repeat it to add overlays.",
)
options_option = click.option(
    "--option", "options", metavar="NAME=VALUE", multiple=True, callback=_settings, help="Set an option of the rules."
)
seed_option = click.option("--seed", type=int, help="The seed of the dice. Without it, one is picked at random.")
json_option = click.option("--json", "as_json", is_flag=True, callback=_note_json, help="Print JSON, for programs.")
output_option = click.option(
    "-o", "--output", type=click.Path(readable=False), metavar="FILE", help="Write to this file, not to stdout."
)
