"""The cast and the shorthand of the Saga Machine scenarios."""

# The bandit has Defense 6, Willpower 4 and Health 10. Oren has 5, 5 and 11.
CAST = """
    character add Oren --game saga Str=6 Int=7 Persuasion=2 Deception=3 Melee=2 Expression=1
    character add Tam --game saga Spd=6 Per=7 Stealth=3 Medicine=2 Awareness=1
    character add Bandit --game saga --npc Dex=9 Spd=6 Per=2 Int=3 Chr=4 Det=8 Stealth=1
"""
FIGHT = "encounter start Oren Bandit Tam"
TEST = "test Oren --stat Str --skill Melee"  # +8
ATTACK = "attack Oren Bandit --stat Str --skill Melee"
AT_OREN = "attack Bandit Oren --stat Dex --skill Melee"  # +4, unskilled
NEW_ROUND = "encounter next\n" * 3


def roll(gm, line):
    return gm.json(f"saga {line}")["rolls"][0]


def pool(gm, line):
    parts = gm.json(f"saga {line} --dry-run")["pools"][0]["pool"]
    return [part["from"] for part in parts if "(" in part["from"]]


def held(gm, name="Oren"):
    return [tuple(one.values()) for one in gm.sheet(name, "saga")["consequences"]]


def wounds(gm, name="Oren"):
    return gm.sheet(name, "saga")["wounds"]


def standing(gm, field, place=0):
    return gm.json("encounter show")["combatants"][place][field]
