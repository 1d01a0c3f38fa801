"""Every installed rule, the built-in ones among them, from the `qlint.rules` entry points."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import iter_modules
from types import ModuleType

from msgspec import Struct

from qlint.core.errors import QlintError, describe
from qlint.core.nearest import nearest
from qlint.core.options import Options
from qlint.rules.api import Rule

ENTRY_POINT_GROUP = "qlint.rules"


class Catalogue(Struct, frozen=True):
    rules: Mapping[str, Rule]
    """By name, in the order of the alphabet."""
    failures: tuple[str, ...]
    """One for each plugin that did not load."""

    def named(self, name: str) -> Rule:
        if name not in self.rules:
            meant = nearest(name, self.rules)
            hint = f"did you mean {meant}?" if meant else "`qlint rules` lists them"
            raise QlintError(f"there is no rule {name}: {hint}")
        return self.rules[name]

    def selected(self, options: Options) -> list[Rule]:
        """The rules that are to run. A name or an option that no rule has is an error."""
        for name in options.severities:
            self.named(name)
        for name, given in options.rule_options.items():
            _check_options(self.named(name), given)
        wanted = self._matching(options.select) if options.select else set(self.rules)
        wanted -= self._matching(options.ignore)
        return [rule for name, rule in self.rules.items() if name in wanted]

    def _matching(self, patterns: tuple[str, ...]) -> set[str]:
        names: set[str] = set()
        for pattern in patterns:
            names.update(
                [name for name in self.rules if fnmatchcase(name, pattern)] or [self.named(pattern).name]
            )
        return names


@cache
def load_catalogue() -> Catalogue:
    rules: dict[str, Rule] = {}
    failures = []
    points = entry_points(group=ENTRY_POINT_GROUP)
    # The built-in rules come first, so that no plugin can take one of their names.
    for point in sorted(points, key=lambda point: (point.value != "qlint_rules", point.name)):
        try:
            found = list(_rules_in(point.load()))
        except Exception as error:
            failures.append(f"plugin {point.name} ({point.value}) did not load: {describe(error)}")
            continue
        for rule in found:
            if rules.setdefault(rule.name, rule) is not rule:
                failures.append(f"plugin {point.name} defines {rule.name}, which is another rule's name")
    return Catalogue(dict(sorted(rules.items())), tuple(failures))


def _rules_in(module: ModuleType) -> Iterator[Rule]:
    """Those of a module, and of a package's modules whose names do not start with `_`."""
    yield from (value for value in list(vars(module).values()) if isinstance(value, Rule))
    for inner in iter_modules(getattr(module, "__path__", ())):
        if not inner.name.startswith("_"):
            yield from _rules_in(import_module(f"{module.__name__}.{inner.name}"))


def _check_options(rule: Rule, given: Mapping[str, object]) -> None:
    for option, value in given.items():
        if option not in rule.options:
            known = ", ".join(rule.options) or "none"
            raise QlintError(f"rule {rule.name} has no option {option}; its options: {known}")
        default = rule.options[option]
        if _type_name(value) != _type_name(default):
            raise QlintError(
                f"option {option} of rule {rule.name} must be {_type_name(default)}, not {value!r}"
            )


def _type_name(value: object) -> str:
    names = {bool: "true or false", int: "a number", float: "a number", list: "a list", tuple: "a list"}
    return names.get(type(value), "a text" if isinstance(value, str) else "a table")
