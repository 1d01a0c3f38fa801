class QlintError(Exception):
    """qlint cannot do its job: a bad setting, a missing path. The message is meant for the user."""
