"""Shorthand for Sprawlrunners scenarios."""

NEXT_DOWNTIME = "sprawl mission\nsprawl downtime --payout 4"


def dice(trait, wild=1, **others):
    """The --faces of a trait roll."""
    groups = {"trait": trait, "wild": wild, **others}
    return " ".join(f"--faces {group}={faces}" for group, faces in groups.items())


def has(gm, name, *fields):
    """One value of a sheet, or a list of several."""
    sheet = gm.sheet(name, "sprawl")
    return [sheet[field] for field in fields] if fields[1:] else sheet[fields[0]]


def rolled(gm, line):
    """The total and the outcome of a command's first roll."""
    roll = gm.json(line)["rolls"][0]
    return roll["total"], roll["outcome"]


def clock(gm):
    """The ticks and the status of the first project on the board."""
    project = gm.json("sprawl board")["projects"][0]
    return project["ticks"], project["status"]
