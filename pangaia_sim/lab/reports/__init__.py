"""Reports: findings in plain sentences, with the tables and plots that support them."""

from pangaia_sim.lab.reports.document import Report, report

__all__ = ["Report", "report"]
