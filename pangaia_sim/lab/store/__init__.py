"""Jobs, their keys, what runs them, and the files that keep their results."""
