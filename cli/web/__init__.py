"""The web page of `rollbook serve`: the same commands and projections, with no rule of its own."""
