"""The groups of inputs. None names a space, a slot or an element, so each suits any map and setup.

A size like `3 * 8` is a pair of cases, in the order of the comment. Life is counted from 0 to 7.
"""

from pangaia_sim.core.features import groups
from pangaia_sim.games.forests.names import ACHIEVEMENT_KINDS, BLESSING_KINDS, PHASES

# A piece's owner is known by how many seats after the mover it sits, or as the Corrupted Spirit.
ROLES, CORRUPTED = 5, 4
# How safely a card waits for the mover: no rival can play it, one can, it is their best, or secret.
SAFE, WANTED, DOOMED, IN_HAND = range(4)
GROWING, RETURNING, BINDING = range(3)  # What a slot is chosen for.

Seen = groups(
    "Seen",
    PHASE=len(PHASES),
    STAGE=5,
    SEAT=4 * 4,  # Players, the mover's seat.
    OPTION=5,
    ROUND=16,
    CARDS_LEFT=4 * 13,  # Players, cards.
    LAST_CARD=4 * 4 * 2,  # Who takes it if all pray, seats after the mover in a round, if near.
    ENDING=4 * 2,  # Seats after the mover in this round, whether its Spirit has acted.
    LEAD=25,
    LATE_LEAD=5 * 17,  # Cards left, the lead with the secret card and the Rituals within reach.
    PLANTING=4 * 4,  # Its kind, the Seeds left.
    PENDING=4 * 4,  # Treetops to return, Treetops to bind, the price, the slot's Life; how many.
    PRAYING=3 * 8,  # The shape and Life of the card being played.
    # By role.
    SCORE=ROLES,
    LIFE=ROLES * 8,
    SUPPLY=ROLES * 4 * 5,  # Seeds unlocked, Seeds in supply.
    TREES=ROLES * 11,
    LANDS=ROLES * 5 * 5,  # Elements that it will have Trees on, the most of them in one grove.
    STOCK=ROLES * 5 * 4,  # Elements held, those held twice.
    RESOURCES=ROLES,
    REST=ROLES * 4 * 2,  # What Rest would yield, whether of an element that it lacks.
    SLOT=ROLES * 4 * 4,  # Each filled one: the Life needed to pay for it, the Life that it shows.
    SLOT_GIFT=ROLES * 3 * 4 * 3,  # The Life needed, the Seeds planted, the slots of its lock.
    BEST=ROLES * 8 * 4,  # The Life of its best and second open card, next turn.
    ANY_STAR=ROLES * 8,  # The most that any Star, or any Peak, would give it next turn.
    ANY_PEAK=ROLES * 8,
    PLAN=ROLES * 4 * 3 * 3,  # Of its best Ritual: own Trees of level 1, taller ones, rivals' Seeds.
    KNOWN_SECRET=ROLES * 8,
    HAND=ROLES * 4,
    UNBLESSED=ROLES,
    TREE=ROLES * 3 * 3 * 4,  # Its level, its owner's Trees beside it, others' Trees beside it.
    TREE_USE=ROLES * 8 * 4,  # The shapes of open cards on its element, the free spaces beside it.
    SEED=ROLES * 2 * 5 * 3,  # A heap or not, its price (or under a Tree, or alone), Trees beside.
    # By card.
    OPEN_NOW=3 * 8 * 6,  # Shape, the mover's Life now, rivals' Life.
    OPEN_NEXT=3 * 8 * 6,  # Shape, the mover's Life next turn, rivals' Life.
    OPEN_LANDS=3 * 3 * 3,  # Shape, elements that the mover lacks, that the next seat lacks.
    SECRET=3 * 8 * 3,  # Shape, Life next turn, elements lacking.
    SECRET_LATE=3 * 8,  # How late it is, Life next turn.
    BEST_NOW=8 * 8,  # The Life of the best card now, and of the rivals' best.
    BEST_LEFT=8,  # Next turn, if the rivals' best card is gone.
    ACHIEVEMENT=ACHIEVEMENT_KINDS * 7,  # The mover's lead in it.
    BLESSING=BLESSING_KINDS,
    # Solo.
    WEATHER=5,
    WEATHER_DECK=5,
    MARKERS=4,
    TILE=4 * 3 * 2,  # Land Energy, Corrupted less Healthy Trees, whether the Spirit is on it.
    UNBOUND=7 * 9,  # Slots to bind, the cards left beyond those.
    UNBOUND_SLOT=6 * 5,  # Its cost, the Life needed.
    UNBOUND_PRICE=1,
    BLIGHT=3 * 2 * 3,  # Corrupted Treetops on a Tree, captive or not, Healthy Trees beside it.
    PURGE=3 * 2,  # The Corrupted Treetops beside a card's anchors, whether it can be played.
)

Candidate = groups(
    "Candidate",
    DONE=len(PHASES),
    KIND=len(PHASES),
    # A space for a Seed or a Tree.
    UNDER_TREE=2 * 3 * 4,  # Whose, its level, the Life that cards on its element give its owner.
    HEAP=4,  # The mover's other Seeds there.
    DISPUTE=5 * 3,  # Its lead in Seeds, and in Trees that break a tie.
    RIVAL_PRICE=4 * 4,  # What the rival would pay to grow, the Life that it has.
    RIVAL_LOSS=5 * 2,  # The Life of its best card that hangs on this space, whether it can pay.
    EXPOSURE=5 * 3,  # The mover's lead in Trees that break a tie, the free Lakes beside it.
    OWN_BESIDE=4 * 3,  # Trees, Seeds that will grow.
    RIVALS_BESIDE=4 * 3,  # Trees of level 1 or Seeds, taller Trees.
    ROOM=7 * 7,  # Spaces beside it, free ones.
    ELEMENT=4 * 3 * 2,  # Resources held, the mover's other Trees on it, whether one is a Seed.
    ELEMENT_RIVALS=4,
    GROVE=5 * 2,  # The elements of its Trees that a Tree here would join, whether it adds one.
    UNSEEN=4 * 2,  # How many unseen cards ask for its element, whether the mover lacks that.
    GAIN=4 * 3 * 4 * 5,  # For each card: safety, shape, Life without this Tree, the change.
    ON_CARD=4 * 3 * 3 * 2,  # Safety, shape, elements lacking without it, whether Trees are beside.
    IN_PLAN=3 * 3,  # It is in, or beside, the mover's best Ritual; and the rival's.
    FEEDS=2 * 2,  # Beside a rival's Tree on the element of an open Star or Peak; if playable.
    BEST_WITH=8 * 4,  # The best card's Life with this Tree, the change.
    LEFT_WITH=8 * 4,  # The same without the rivals' best card.
    SECRET_WITH=8 * 4,
    ACHIEVES=ACHIEVEMENT_KINDS * 5,  # One that this would raise, and the mover's lead in it.
    SOLO_SITE=4 * 3 * 3,  # Land Energy, Corrupted less Healthy Trees, Corrupted Treetops beside.
    SOLO_STAR=3 * 2,  # Corrupted Treetops beside, whether it could centre an open Star.
    LAKE=3 * 3,  # Disputes beside it that the mover is in, free spaces beside it.
    LAKE_HEALS=3,
    PRICE=4 * 4,  # Of growing, the Life left.
    SUPPLY=1,
    SAME_SPACE=1,
    OWNER=2,
    # A Ritual.
    RITUAL=3 * 9 * 2,  # Shape, Life, secret or not.
    RITUAL_LIFE=1,
    FELLED=5 * 5,  # Trees, Seeds in supply.
    DECAYED=4 * 4,  # Treetops, the least Life that they cover.
    GIFTS=4,
    TREES_LEFT=6,
    DENIED=8,  # What this card would give a rival.
    THREAT_AFTER=8,
    REPLANTED=8 * 4,  # The best and second of the other cards next turn, with what it can replant,
    BARE=8,  # and the best with no planting.
    SECRET_AFTER=8,
    CARD_AFTER=6 * 6,  # For each other open card: its Life next turn, and the rival's.
    REGROWN=4 * 3,  # The elements of the felled Trees that it lacks, the Seeds in supply.
    LEAD_AFTER=4 * 13,  # Cards left, the lead with the secret card less the rivals' best.
    PURGED=4 * 4,  # Corrupted Treetops, how many of the cheapest slots it can then pay for.
    FALLEN=3,
    REST=5 * 3,  # Resources, those held of that element.
    TAKE=3 * 8 * 4,  # Shape, Life next turn, rivals' Life.
    TAKE_LANDS=3 * 3,
    TAKE_DECK=2,
    # A slot, and a Tree for its Treetop.
    SLOT_COST=3 * 6 * 5,  # What for, its price, the Life needed.
    SLOT_LIFE=3 * 5,
    SLOT_SHOWS=3,
    SLOT_PLANTS=3 * 4 * 4,  # What for, Seeds planted, Seeds in supply.
    SLOT_LOCK=3 * 4,  # What for, the slots that its lock still has.
    SLOT_LEAVES=4 * 4,  # The Life left, the elements left at best.
    CROWN=4 * 4,  # The Tree's level, its lead over the tallest beside it.
    CROWN_USE=8 * 2,  # The shapes of playable cards on its element, whether it is the only Tree.
    CROWN_GAIN=4 * 8,  # For each card that changes: safety, Life.
    CROWN_SHIELD=8 * 3,  # The rivals' best card, how much less it would give.
    CROWN_PLAN=3 * 3 * 3,  # Its level; as `IN_PLAN`.
    CROWN_BESIDE=4 * 4,  # Own Trees, others' Trees.
    CROWN_SITE=2
    * 5
    * 4
    * 2,  # For each: one Seed or more, whose Seeds lie there, what it adds, a new element.
    CROWN_ALL=3 * 4,  # Seeds planted, what all its sites together add.
    CROWN_SITES=3 * 4 * 4,  # Seeds planted, free spaces beside it, the most that one adds.
    PAY=5 * 5,  # The Life spent, the elements left.
    PAY_ELEMENT=3 * 2,  # For each: how many are held, whether a Seed will bring another.
    # Blessings and solo.
    PLAY=BLESSING_KINDS * 4,  # Kind, stage.
    LORD=5 * 2,  # Resources, whether of an element that the mover lacks.
    KEEP=BLESSING_KINDS,
    BUY=3 * 3,  # Resources left of that element, stage.
    ELEMENT_GAINED=4,
    FELL=4 * 4,  # The Tree's level, the Life of the best card that hangs on it.
    TRADE=4 * 2,  # Resources left of that element, whether a binding waits.
    HEAL=4 * 3 * 4,  # Land Energy, Corrupted less Healthy Trees, markers.
)
