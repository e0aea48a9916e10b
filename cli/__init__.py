"""The `rollbook` command, its shell and its web page: thin layers over the Python API."""
