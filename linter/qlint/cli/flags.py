"""The flags that say what to read and which cluster to assume. Each has the name of an `Arguments` key."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, cast, get_args

import click

from qlint.arguments import Arguments, resolve
from qlint.cli.output import Function, decorated
from qlint.cli.progress import terminal_progress
from qlint.core.options import SEVERITIES
from qlint.core.settings import Platform, Scope, VolcanoPlugin
from qlint.gathering import Request


def pairs(_context: click.Context, _flag: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise click.BadParameter(f"{text!r} is not NAME=VALUE")
    return dict(text.split("=", 1) for text in given)


def _gates(context: click.Context, flag: click.Parameter, given: Sequence[str]) -> dict[str, bool]:
    gates = pairs(context, flag, [part for text in given for part in text.split(",")])
    return {name: click.BOOL.convert(value, flag, context) for name, value in gates.items()}


def _names(_context: click.Context, _flag: click.Parameter, given: Sequence[str]) -> tuple[str, ...]:
    return tuple(name.strip() for text in given for name in text.split(",") if name.strip())


_INPUT_FLAGS = (
    click.option("--config", metavar="FILE", help="Instead of the nearest qlint.toml or [tool.qlint]."),
    click.option(
        "--scope",
        type=click.Choice(get_args(Scope)),
        help="How much of the cluster the inputs are. A missing object is always a fault under complete, "
        "never under partial, and under auto (the default) where the inputs hold its kind.",
    ),
    click.option("--namespace", "-n", metavar="NAME", help="For objects that name none."),
    click.option(
        "--context",
        multiple=True,
        metavar="PATH",
        help="Objects that exist elsewhere. They resolve references and are not reported on.",
    ),
    click.option("--cluster", "only_clusters", multiple=True, metavar="NAME", help="Only this cluster."),
    click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave out files, as .gitignore would."),
    click.option(
        "--var", "variables", multiple=True, metavar="NAME=VALUE", callback=pairs, help="Fill a placeholder."
    ),
    click.option("--helm-values", multiple=True, metavar="FILE", help="More values for local charts."),
    click.option("--staged", is_flag=True, default=None, help="Read git's index instead of the work tree."),
    click.option("--cache/--no-cache", default=None, help="Use the cache in your cache folder (default)."),
    click.option("--kueue-version", metavar="X.Y", help="0.10 to 0.19."),
    click.option("--kubernetes-version", metavar="X.Y", help="1.35 to 1.37."),
    click.option(
        "--feature-gates",
        "kubernetes_gates",
        multiple=True,
        metavar="GATE=BOOL,...",
        callback=_gates,
        help="Kubernetes' own gates.",
    ),
    click.option("--platform", type=click.Choice(get_args(Platform))),
    click.option("--operator-version", metavar="X.Y", help="Of the Red Hat build of Kueue."),
    click.option("--openshift-ai-version", metavar="X.Y"),
    click.option("--volcano-queue-depth", type=click.IntRange(1), metavar="N", help="Its --max-queue-depth."),
    click.option(
        "--volcano-namespace-queue-depth",
        type=click.IntRange(1),
        metavar="N",
        help="Its --max-namespacequeue-depth.",
    ),
    click.option("--volcano-namespace-queues", type=click.BOOL, help="Its NamespaceQueue gate."),
    click.option("--volcano-plugin", type=click.Choice(get_args(VolcanoPlugin)), help="Its queue plugin."),
)

_RULE_FLAGS = (
    click.option("--select", multiple=True, metavar="RULE,...", callback=_names, help="Only these rules."),
    click.option("--ignore", multiple=True, metavar="RULE,...", callback=_names, help="Not these rules."),
    click.option("--baseline", metavar="FILE", help="Leave out the findings that it lists."),
    click.option(
        "--fail-on",
        type=click.Choice([*SEVERITIES, "never"]),
        help="The mildest finding that fails the run. The default is error.",
    ),
    click.option(
        "--fail-on-skipped", is_flag=True, default=None, help="Fail if anything about queues was not read."
    ),
)


def input_flags(function: Function) -> Function:
    return decorated(function, _INPUT_FLAGS)


def rule_flags(function: Function) -> Function:
    return decorated(function, _RULE_FLAGS)


@contextmanager
def arguments_of(flags: Mapping[str, Any]) -> Iterator[Arguments]:
    """The flags that were given, with a progress bar that lasts until the block ends."""
    given = {name: value for name, value in flags.items() if value not in (None, (), {})}
    with terminal_progress() as progress:
        yield cast(Arguments, {**given, "progress": progress})


@contextmanager
def request_of(paths: Sequence[str], flags: Mapping[str, Any]) -> Iterator[Request]:
    with arguments_of(flags) as arguments:
        yield resolve(paths, arguments)
