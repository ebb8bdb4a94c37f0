"""The `cresceptron` command. Nothing heavy is imported until the arguments are understood."""

import io
import os
import sys
import warnings
from collections.abc import Sequence
from pkgutil import resolve_name

from cresceptron_app.cli.arguments import parse
from cresceptron_app.cli.terminal import OVERWRITE, discard_output, warn

INTERRUPTED = 130
READER_GONE = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, or open the console, and return the exit status."""
    arguments = parse(sys.argv[1:] if argv is None else argv)
    _prepare_streams()
    try:
        from cresceptron import CresceptronError, FileKept

        try:
            if arguments.command is None:
                from cresceptron_app.console.start import run

                return run(arguments.paths)
            return int(resolve_name(arguments.run)(arguments))
        except CresceptronError as error:
            warn(str(error) + OVERWRITE * isinstance(error, FileKept))
            return 1
    except KeyboardInterrupt:
        warn("stopped")
        return INTERRUPTED
    except BrokenPipeError:  # As after `| head`.
        discard_output()
        return READER_GONE
    except OSError as error:  # Such as a full disk behind standard output.
        discard_output()
        warn(str(error))
        return 1


def _prepare_streams() -> None:
    """Print any label in any locale, and leave it to our one-line messages to report bad files."""
    import logging

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    warnings.filterwarnings("ignore", module=r"PIL\.")
    logging.getLogger("tifffile").disabled = True
