"""The rules of Planet of the Gods, by the rulebook's numbered paragraphs.

    1     corners and starting stocks                dealing
    2, 3  what a space costs and gains               territory
    4     a turn, and where a pawn may go            turns, territory
          the Random Event                           events
    5     God's Power cards                          powers, and secrets for rivals' hands
    6     building and breaking walls                walls
    7     the top, battles and the loser's retreat   battles, and territory for the holder's claims
    8     the last turn, and points                  turns, scoring

`board` has the spaces and layers, which the rulebook does not describe. In a kernel, `s` is the
position and `t` the table, which holds the setup; `state.py` declares both. Conditions are
joined with `&` and `when`, since in random play a branch on them would be mispredicted.
"""
