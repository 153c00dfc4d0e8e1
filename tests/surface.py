"""List the public names, parameters and flags. Run it at each release, into tests/released/."""

import argparse
import importlib
import inspect
import json

MODULES = ["dgtext", "dgtext.datasets", "dgtext.evaluation", "dgtext.metrics", "dgtext.plotting"]


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [f"{own.kind.name[0]} {own.replace(annotation=own.empty)}" for own in found]


def surface():
    """A parameter begins with P if it may be positional, and a flag lists its choices."""
    from dgtext.cli._arguments import build_parser

    found = {}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            found[path] = parameters(thing)
            for member in dir(thing) if inspect.isclass(thing) else ():
                own = inspect.getattr_static(thing, member)
                if not member.startswith("_") and not member.endswith("_request"):
                    ours = inspect.isfunction(own) and own.__module__.startswith("dgtext")
                    found[f"{path}.{member}"] = parameters(own) if ours else []
    commands = next(a for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction))
    for command, parser in commands.choices.items():
        for action in parser._actions:
            for flag in action.option_strings or [action.dest]:
                takes = f"takes {action.nargs}", f"required {action.required}"
                found[f"dgtext {command} {flag}"] = [*takes, *(action.choices or ())]
    return found


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(own)}" for name, own in sorted(surface().items()))
    print("{", ",\n".join(lines), "}", sep="\n")
