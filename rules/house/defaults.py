"""The house defaults, read from defaults.toml."""

import tomllib
from importlib.resources import files

DEFAULTS = tomllib.loads(files("rules.house").joinpath("defaults.toml").read_text(encoding="utf-8"))

LARGEST_POOL: int = DEFAULTS["core_roll"]["largest_pool"]
HIGHEST_DIFFICULTY: int = DEFAULTS["core_roll"]["highest_difficulty"]
DICE_PER_HELPER: int = DEFAULTS["core_resolution"]["dice_per_helper"]
ATTRIBUTES: tuple[str, ...] = tuple(DEFAULTS["traits"]["attributes"])
STOCK_SKILLS: tuple[str, ...] = tuple(DEFAULTS["traits"]["skills"])
