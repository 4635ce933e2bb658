"""What a report says about Sprout in Wasteland."""

from pangaia_sim.core.topics import Averages, Ratios, Shares, Survival, WinsBy
from pangaia_sim.games.sprout.rules.cards import STATS

_CHOSEN = "Agents choose it unless `party` fixes it; sweep `party.1.{}` to measure its effect."

# The stock agents were tuned and trained on `harsh`, though it is a house rule.
OPTIONS = ("difficulty", "party")

TOPICS = (
    Shares("Endings", "ending"),
    Ratios(
        "Challenges won",
        {kind: (f"{kind}_won", f"{kind}_played") for kind in ("easy", "normal", "complex")},
        "share of those played",
        share=True,
    ),
    Shares("Classes played", "character_class", "share of seats"),
    WinsBy("Wins by class", "character_class", note=_CHOSEN.format("character_class")),
    WinsBy("Wins by main stat", "main_stat", note=_CHOSEN.format("main_stat")),
    Survival("Survival by generation", "generations", "perished", "generation"),
    Averages(
        "Stats of the first and the last plant",
        {f"{stat}, {age}": f"{age}_{stat}" for stat in STATS for age in ("start", "final")},
        "points in the stat",
    ),
)
