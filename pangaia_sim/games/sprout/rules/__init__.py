"""The rules of Sprout in Wasteland, by the rulebook's headings.

    Making a Character, Spreading stats        characters
    Classes                                    classes
    Stats                                      cards
    Building decks                             characters
    Challenges: the three kinds                challenges
                rounds, aces and Magic         rounds, and cards for what each is worth
                a win's reward, a loss's cost  challenges
    Genetic memory, Immediate Goal             evolving

`decisions` joins rounds and classes into one player's turn. The campaign around the challenges is
assumed: `dealing` starts it, `turns` gives its order and `scoring` its result. In a kernel, `s` is
the position and `t` the table, which holds the setup; `state.py` declares both.
"""
