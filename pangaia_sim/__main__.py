"""`python -m pangaia_sim` is the `pangaia` command."""

from pangaia_sim.cli import run

raise SystemExit(run())
