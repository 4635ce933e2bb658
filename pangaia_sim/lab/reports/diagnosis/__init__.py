"""A report's sections on a study's diagnosis. They need only the results' provenance."""
