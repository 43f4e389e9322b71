"""A small Discord on 127.0.0.1, for running `tenfold` as a real process on a real clock."""
