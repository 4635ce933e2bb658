"""Studies: many setups and line-ups on shared deals, in shards that outlive a kill."""

from pangaia_sim.lab.studies.running import study

__all__ = ["study"]
