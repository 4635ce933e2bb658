"""The rules of Sprout in Wasteland, by the rulebook's headings.

    Making a Character, Spreading stats   characters
    Classes                               rounds
    Stats, Building decks                 cards, and characters for the first piles
    Challenges                            challenges, rounds
    Genetic memory, Immediate Goal        evolving

The campaign around them is assumed: `dealing` starts it, `turns` gives its order and `scoring` its
result. In a kernel, `s` is the position and `t` the table, which holds the setup; `state.py`
declares both.
"""
