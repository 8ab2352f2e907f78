"""Runs each program in a JSON list, and answers with what each printed and any exception that ended it."""

import contextlib
import io
import json
import sys
import types
import warnings

assert sys.version_info[:2] == (3, 11), "the oracle is CPython 3.11"
warnings.simplefilter("ignore")
sys.modules["host"] = types.SimpleNamespace(pause=lambda: None)


def run(source):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(source, {"__name__": "__main__"})
        except Exception as error:
            print("ended by", repr(error))
    return printed.getvalue()


json.dump([run(source) for source in json.load(sys.stdin)], sys.stdout)
