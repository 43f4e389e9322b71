import sys

from bot.workers.child import main

main(int(sys.argv[1]), sys.argv[2:])
