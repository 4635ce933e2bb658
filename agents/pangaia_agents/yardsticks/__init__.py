"""The agents that others are measured by. In the default setups their moves never change."""
