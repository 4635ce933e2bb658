"""Reports: findings in plain sentences, with the tables and plots that support them."""
