"""House rules: a user's file of short Python functions, compiled into a game.

    forests, gods, sprout   each game's words, and what a rule file imports; common has those of all
    vocabulary              how those are declared
    reading                 a file's rules, counters and constants. The file is never executed
    expressions, functions  one rule's syntax tree, checked and rewritten as a kernel's `code`
    translation             all of a setup's rules as one source
    runtime, engine         the kernels that this source calls, and those that call it
    learning                the kernels that show house rules to agents
    words, positions        a state under house rules as text and as plain data
    amendment               the `Rules` that all this adds up to

`core.hooks` is where a game's kernels call in, and `core.rule_files` holds a file in a setup.
"""
