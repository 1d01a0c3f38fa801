"""From a configuration file to the options of a run."""

import os
import tomllib
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from qlint.config.format import FORMAT_VERSION, ClusterTable, ConfigurationFile
from qlint.core.errors import QlintError, refuse_newer_format
from qlint.core.options import Exclusions, NamedCluster, Options, RuntimeObject
from qlint.core.settings import Settings


def read_table(file: str) -> Any:
    """qlint's part of a TOML file, or `None` for a pyproject.toml that has none."""
    try:
        with open(file, encoding="utf-8-sig") as stream:
            table = tomllib.loads(stream.read())
    except OSError as error:
        raise QlintError(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise QlintError(f"{file}: TOML must be saved as UTF-8") from None
    except RecursionError:
        raise QlintError(f"{file}: not valid TOML: it is nested too deeply") from None
    except ValueError as error:
        raise QlintError(f"{file}: not valid TOML: {error}") from None
    tools = table.get("tool")
    if isinstance(tools, dict) and "qlint" in tools:
        return tools["qlint"]
    return None if os.path.basename(file) == "pyproject.toml" else table


def options_from(table: Any, file: str) -> Options:
    given = _validated(table, file)
    folder = os.path.dirname(file) or "."
    settings = _settings(given, Settings())
    shared_paths = _located(folder, given.paths)
    clusters = tuple(
        NamedCluster(
            name=name,
            paths=_located(folder, cluster.paths),
            settings=_settings(cluster, settings),
            helm_values=_located(folder, cluster.helm_values),
            variables=_variables(cluster),
            context=_located(folder, cluster.context),
        )
        for name, cluster in given.clusters.items()
    )
    for cluster in clusters:
        if not cluster.paths and not shared_paths:
            raise QlintError(f"{file}: clusters.{cluster.name} needs paths")
    return Options(
        paths=(folder,) if clusters else shared_paths or (".",),
        configured_exclude=Exclusions(folder, given.exclude) if given.exclude else None,
        context=_located(folder, given.context),
        variables=_variables(given),
        helm_values=_located(folder, given.helm_values),
        settings=settings,
        clusters=tuple(replace(cluster, paths=shared_paths + cluster.paths) for cluster in clusters),
        runtime_objects=tuple(
            RuntimeObject(**msgspec.structs.asdict(declared), file=file) for declared in given.runtime_objects
        ),
        select=given.select,
        ignore=given.ignore,
        severities=given.severities,
        rule_options=given.rule_options,
        baseline=given.baseline and _located(folder, [given.baseline])[0],
        fail_on=given.fail_on,
        fail_on_skipped=given.fail_on_skipped,
        cache=given.cache,
    )


def _validated(table: Any, file: str) -> ConfigurationFile:
    version = table.get("version") if isinstance(table, dict) else None
    if isinstance(version, int):
        refuse_newer_format(file, version, FORMAT_VERSION)
    try:
        # A TOML date in a spec becomes a text, as it would be in YAML.
        return msgspec.convert(msgspec.to_builtins(table), ConfigurationFile)
    except msgspec.ValidationError as error:
        from qlint.config.mistakes import mistakes_in

        lines = mistakes_in(table) or [str(error)]
        raise QlintError("\n".join(f"{file}: {line}" for line in lines)) from None


def _settings(table: ClusterTable, inherited: Settings) -> Settings:
    given = {
        name: value for name in Settings.__struct_fields__ if (value := getattr(table, name)) is not None
    }
    given["kubernetes_gates"] = {**inherited.kubernetes_gates, **table.kubernetes_gates}
    return replace(inherited, **given)


def _variables(table: ClusterTable) -> dict[str, str]:
    return {name: str(value) for name, value in table.variables.items()}


def _located(folder: str, paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(os.path.normpath(os.path.join(folder, path)).replace(os.sep, "/") for path in paths)
