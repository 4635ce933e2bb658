"""What a report says about Planet of the Gods."""

from pangaia_sim.core.topics import Averages, Points, WinsWith

_EFFECTS = ("Harvest", "Fertility", "March", "Earthquake", "Plague", "War Cry")
_PLAYED = {effect: f"{effect.lower().replace(' ', '_')}_played" for effect in _EFFECTS}

TOPICS = (
    Points(
        "Where the points came from",
        {
            "territory": "territory_points",
            "resources": "resource_points",
            "population": "population_points",
            "Power cards": "card_points",
        },
    ),
    Averages(
        "Battles and walls",
        {
            "battles fought": "battles",
            "walls built": "walls_built",
            "walls broken": "walls_broken",
            "turns ended on the top": "top_turns",
        },
        "for a seat in a game",
    ),
    WinsWith(
        "Wins by the top, battles and walls",
        {
            "ever held the top": "top_round",
            "holds the top at the end": "holds_top",
            "won a battle": "battles_won",
            "built a wall": "walls_built",
        },
    ),
    Averages("Power cards played", _PLAYED, "for a seat in a game", note="By their effect."),
    WinsWith("Wins by Power card played", _PLAYED),
)
