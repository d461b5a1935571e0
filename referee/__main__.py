"""The `referee` program."""

import gc
import sys


def main() -> None:
    # Importing and reading a session make many objects and little garbage, so collecting as
    # often as Python does by default, and once more at exit, is a tenth of a command's time.
    gc.set_threshold(200_000)
    try:
        from referee.terminal import cli
    except KeyboardInterrupt:
        sys.exit(130)
    status = cli.run_as_program(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
