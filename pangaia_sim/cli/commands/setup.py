from __future__ import annotations

from pangaia_sim.cli.options import GameName, RuleFiles, Settings, SetupFile, setup_keys


def command(
    game: GameName, setup: SetupFile = None, settings: Settings = None, rules: RuleFiles = None
) -> None:
    """Print a game's whole setup as commented TOML, ready to edit."""
    from pangaia_sim.core.setup_files import to_toml
    from pangaia_sim.games import make

    print(to_toml(make(game, **setup_keys(setup, settings, rules))), end="")
