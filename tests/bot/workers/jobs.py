"""Jobs for a real worker, which has to import them."""

import os
import sys
import time

from bot.formats.files import File
from rules import Refusal


class Odd(Refusal):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}", "an example")


def pid(_meter):
    print("what a library might print")
    return os.getpid()


def refuse(_meter):
    raise Odd("this", "that")


def doubled(file, meter):
    meter.at("Doubling", 1, 2)
    copy = File(f"2{file.name}")
    for chunk in [*file.chunks(), *file.chunks()]:
        copy.append(chunk)
    return [copy]


def crash(_meter):
    os._exit(1)


def hang(meter):
    meter.at("Hanging", 0, 1)
    time.sleep(600)


def hoard(_meter):
    return bytearray(2**31)


def loaded(job, meter):
    job(meter)
    return set(sys.modules), set(os.environ)
