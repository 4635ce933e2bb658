"""The rules of Forests as kernels, by the rulebook's sections.

Game Setup               dealing.py; laying the map: tiles.py
Phases of a Turn         turns.py: each decision's legal actions, and the rule that each sets off
                         rounds.py: what follows a finished action, a turn and a round
1. Grow Seeds            growth.py
2. Spirit Action         spirit.py: Plant and Rest; rituals.py: Pray
   Planting Seeds        planting.py, for every kind of planting, and Moving Seeds
   Trail, Star, Peak     patterns.py: what each asks for and scores
   General Decay         decay.py; which Trees decay, and the Seeds that follow: rituals.py
3. Grow Treetops         treetops.py, with Unlocking New Seeds
End of the Game          ending.py; the last round and the final growth: rounds.py
Scoring                  scoring.py
Achievements             achievements.py
Gaia's Blessings         blessings.py
Solo Mode                solo/
   Game Setup            solo/dealing.py
   The Spirit's Turn     solo/corrupted_spirit.py: Weather, draining, Sprout, Decay, Thrive, Spread
   General Tiebreaker    solo/geometry.py, with "closest" and "the next space"
   Plant & Heal          solo/healing.py, with the trade of Resources for Life
   Pray & Purge          solo/binding.py, with Binding Treetops
   End of Game           the win: solo/binding.py; the markers: solo/corrupted_spirit.py;
                         the last Ritual: ending.py

House rules that are setup keys are numbers in the table. Those of a rule file come in wherever a
kernel calls `core.hooks`, with a moment or a number of ../hooks.py.

All of them use board.py to move pieces and cards.py to draw. secrets.py deals again what a seat
cannot see. In every kernel `s` is the position and `t` the table, both declared in ../state.py.
"""
