"""Write every golden playthrough again. Read the diff before you commit it."""

from tests.golden.playthrough import path_of, playthrough
from tests.invariants.setups import CASES

for name, label in CASES:
    path = path_of(name, label)
    path.parent.mkdir(exist_ok=True)
    path.write_text(playthrough(name, label), encoding="utf-8", newline="\n")
print(f"wrote {len(CASES)} playthroughs")
