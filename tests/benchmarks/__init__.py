"""`make bench`. Each module here that starts with `suite_` has a `run(bench)`."""
