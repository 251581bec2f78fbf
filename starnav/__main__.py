import sys

from starnav.cli import main

if __name__ == "__main__":
    if getattr(sys, "frozen", False):
        from multiprocessing import freeze_support

        freeze_support()  # in the bundle, a worker process is this same program
    main()
