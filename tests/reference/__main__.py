"""`python -m tests.reference GAME --games N`: compare the kernels with the reference rules."""

import argparse
import contextlib
import functools
import sys
from concurrent.futures import ProcessPoolExecutor

from tests.reference.compare import Disagreement, Tally, compare_numbered, unreached

GAMES_PER_SHARD = 50


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def run(name, seed, numbers, workers):
    shards = [numbers[i : i + GAMES_PER_SHARD] for i in range(0, len(numbers), GAMES_PER_SHARD)]
    total = Tally()
    with contextlib.ExitStack() as stack:
        each = map
        if workers > 1:
            pool = ProcessPoolExecutor(workers)
            stack.callback(pool.shutdown, cancel_futures=True)
            each = pool.map
        for tally in each(functools.partial(compare_numbered, name, seed), shards):
            total.add(tally)
            if total.games % 500 == 0:
                print(f"{total.games:,} games agree so far", file=sys.stderr)
    return total


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.reference", description=__doc__)
    parser.add_argument("game", choices=["forests", "gods", "sprout"])
    parser.add_argument("--games", type=positive, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first game")
    parser.add_argument("--workers", type=positive, default=1)
    args = parser.parse_args()
    try:
        tally = run(args.game, args.seed, range(args.first, args.first + args.games), args.workers)
    except Disagreement as error:
        print(error, *getattr(error, "__notes__", ()), sep="\n")
        return 1
    for rule, times in sorted(tally.reached.items()):
        print(f"{times:>10,}  {rule}")
    print(f"not reached: {', '.join(unreached(args.game, tally)) or 'nothing'}")
    print(f"{args.game}: {tally.games:,} games and {tally.decisions:,} decisions agree")
    return 0


if __name__ == "__main__":
    sys.exit(main())
