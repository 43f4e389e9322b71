"""House rules: what Tenfold assumes where the rule texts are silent."""
