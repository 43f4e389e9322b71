name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages. Ubuntu has Chromium only as a snap.
    container: python:3.11-bookworm
    env:
      # The checkout belongs to this user. Git, run as root, would otherwise refuse to clone it.
      SUDO_UID: "1001"
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
