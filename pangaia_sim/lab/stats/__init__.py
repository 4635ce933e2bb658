"""Every interval and test. `docs/statistics.md` names the methods.

`rows` numbers the deals and runs of results, `estimator` turns them into means with intervals,
`claims` says what those support, and `fitness` says whether results may be judged at all.
"""
