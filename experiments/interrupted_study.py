"""Does a study that is killed twice end with the same table as an unbroken one?

    python experiments/interrupted_study.py --games 1000000

It plays two-player Forests with `heuristic` and the default setup.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq

from pangaia_sim.cli import run_script

KILLS = (0.2, 0.5)  # The shares of the games that are saved when a kill comes.


def saved_games(out: Path) -> int:
    stretches = (path.stem.split("-") for path in out.glob("shards/[!.]*.shard"))
    return sum(int(last) - int(first) for _, first, last in stretches)


def run(command: list[str], out: Path, kill_at: float | None = None) -> None:
    with subprocess.Popen([*command, "--out", str(out)], stdout=subprocess.DEVNULL) as process:
        while kill_at is not None and process.poll() is None:
            if saved_games(out) >= kill_at:
                process.kill()
            time.sleep(0.01)
    if kill_at is None and process.returncode != 0:
        sys.exit(f"the study failed with code {process.returncode}")
    if kill_at is not None and (out / "results.parquet").exists():
        sys.exit("the study ended before it could be killed; give it more games")
    print(f"{out.name}: {'killed' if kill_at else 'ended'} at {saved_games(out):,} games")


def same(one: Path, other: Path) -> bool:
    """Compare the provenance, and the tables a column at a time."""
    schema = pq.read_schema(one)
    return schema.equals(pq.read_schema(other), check_metadata=True) and all(
        pq.read_table(one, columns=[name]).equals(pq.read_table(other, columns=[name]))
        for name in schema.names
    )


def main(games: int = 1_000_000, workers: int = 2) -> None:
    """Run one study twice: unbroken on one thread, and killed twice on several."""
    with tempfile.TemporaryDirectory() as name:
        file, unbroken, killed = (Path(name, part) for part in ("a.toml", "unbroken", "killed"))
        file.write_text(f'game = "forests"\ngames = {games}\nseed = 1\nagents = ["heuristic"]\n')
        command = [sys.executable, "-m", "pangaia_sim", "study", str(file), "--workers"]
        for share in KILLS:
            run([*command, str(workers)], killed, share * games)
        run([*command, str(workers)], killed)
        run([*command, "1"], unbroken)
        if not same(unbroken / "results.parquet", killed / "results.parquet"):
            sys.exit("the tables differ")
        print(f"The same {pq.read_metadata(killed / 'results.parquet').num_rows:,} rows.")


if __name__ == "__main__":
    run_script(main)
