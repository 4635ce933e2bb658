"""For tests of text, which check its facts and not its wording."""

import re


def names(text, *facts):
    """Whether a text has these facts in this order, each as whole words."""
    pattern = ".*".join(rf"(?<!\w){re.escape(str(fact))}(?!\w)" for fact in facts)
    return re.search(pattern, text, re.DOTALL) is not None
