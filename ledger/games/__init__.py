"""One package for each game. `ledger.catalog` finds the `GAME` in each."""
