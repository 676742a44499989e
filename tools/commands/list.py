from __future__ import annotations

from typing import Any

import click

import hexrules
from hexrules.compiler.shelf import shipped
from hexrules.runtime.plain import spoken
from hexrules.tools.options import json_option
from hexrules.tools.terminal import show_json, styled


@click.command()
@click.argument("rulesets", nargs=-1)
@json_option
def list(rulesets: tuple[str, ...], as_json: bool) -> None:
    """Show the shipped rulesets, each with the options that it adds or changes.

    With RULESETS, show those instead, with all their options.
    """
    entries: dict[str, dict[str, Any]] = {}
    for name in rulesets or shipped():
        description = hexrules.load(name).description
        bases, options = description["rulesets"][-1]["bases"], description["options"]
        entries[name] = {"name": description["name"], "title": description["title"], "bases": bases, "options": options}
    if as_json:
        show_json({"ok": True, "rulesets": [*entries.values()]})
        return
    width = max(len(entry["name"]) for entry in entries.values())
    for entry in entries.values():
        bases = [] if rulesets else [entries[base]["options"] for base in entry["bases"]]
        extends = styled(f"  (extends {', '.join(entry['bases'])})", dim=True) if entry["bases"] else ""
        click.echo(f"{styled(entry['name'].ljust(width), bold=True)}  {styled(entry['title'])}{extends}")
        for name, option in entry["options"].items():
            if all(base.get(name) != option for base in bases):
                setting = f"{name} = {spoken(option['value'])}"
                click.echo(styled(f"    {setting:<{max(width, 24)}}  {option['help'] or option['type']}"))
