import click


class ToolError(click.ClickException):
    """The tool cannot go on. The message is meant for the contributor."""

    exit_code = 2


class Unsound(Exception):
    """The run does not settle what the verdict is, so its case is left out."""
