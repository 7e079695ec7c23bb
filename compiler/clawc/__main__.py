"""Starts the `clawc` process."""

import gc
import os

# A command keeps nearly all that it makes, so Python's default of 700 would search in vain.
_OBJECTS_BETWEEN_COLLECTIONS = 2_000_000


def run() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # pydantic would search every installed package for plugins, and run those that it finds.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    from clawc.cli.main import main

    try:
        main()
    finally:
        gc.freeze()  # spares the collections that Python makes as it exits


if __name__ == "__main__":
    run()
