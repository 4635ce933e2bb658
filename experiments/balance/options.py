"""python experiments/balance/options.py"""

from harness import Harness, each, launch
from measures import DECKS, blessing_worth, effects, ritual_life


def options(lab: Harness) -> None:
    """What do Achievements and Blessings change, and which Rituals and Blessings are strongest?"""
    results, by = lab.both("options", 800, only={"players": [2]}), ["lineup", "players"]
    lab.show("options", each(results, by, lambda part: effects(part, "variant", "unchanged")))
    lab.show("rituals", each(results[results["variant"] == "unchanged"], by, ritual_life))

    decks = {"setup": {"blessings": True}, "sweep": {"blessing_deck": DECKS}, "variants": {}}
    worth = each(lab.both("options", 120, "decks", games=20_000, **decks), by, blessing_worth)
    lab.show("blessings", worth)
    points = worth.assign(
        label=worth["blessing"].str.replace("_", " "),
        series=worth["lineup"],
        value=worth["difference"],
        mark=0,
    )
    panels = {"A deck of one Blessing, against none": points}
    lab.plot("blessings", panels, "points for a seat", percent=False, mark="no effect")


if __name__ == "__main__":
    launch(options)
