"""python experiments/balance/assumptions.py"""

from functools import partial

from harness import Harness, each, launch
from measures import DECKS, blessing_worth, effects, ritual_life

import pangaia_sim as ps


def assumptions(lab: Harness) -> None:
    """Do the answers on seats and options survive other slot tables and Ritual decks?"""
    results, by = lab.study("assumptions"), ["variant", "players"]
    options = {"achievements": "blessings", "blessings": "achievements"}
    for option, other in options.items():
        measure = partial(effects, between=f"setup.{option}", baseline=False)
        lab.show(f"assumptions_{option}", each(results[~results[f"setup.{other}"]], by, measure))

    plain = lab.both("assumptions", 350, "plain", games=40_000, sweep={"players": [2]})
    lab.show("assumptions_rituals", each(plain, ["lineup", "variant"], ritual_life))
    four = results.query("players == 4 and not `setup.achievements` and not `setup.blessings`")
    panels = {}
    for players, rows in ((2, plain), (4, four)):
        rates = ps.win_rates(rows[rows["seat"] == 0], ["lineup", "variant"])
        lab.show(f"assumptions_first_of_{players}", rates)
        names = {"variant": "label", "lineup": "series", "win_rate": "value", "fair": "mark"}
        panels[f"The first of {players} seats"] = rates.rename(columns=names)
    lab.plot("assumptions", panels, "win rate")

    decks = {"setup": {"blessings": True}, "sweep": {"blessing_deck": DECKS}, "games": 5000}
    worth = each(lab.study("assumptions", "decks", **decks), ["variant"], blessing_worth)
    lab.show("assumptions_decks", worth)


if __name__ == "__main__":
    launch(assumptions)
