"""Hand-written commands. The module `session_list` holds the `command` for `session list`."""
