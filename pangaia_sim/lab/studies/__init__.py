"""Studies: many setups and line-ups on shared deals, in shards that outlive a kill."""
