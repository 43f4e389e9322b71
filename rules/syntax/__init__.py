"""A typed line: a pool, its stakes and its intent. `grammar` describes the whole syntax."""
