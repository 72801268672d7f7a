"""Runs each line of Python that it is sent, and answers with the value or the error's name."""

import errno
import json
import os
import signal
import sys
import time

names = {"os": os, "signal": signal, "sys": sys, "time": time}
for line in sys.stdin:
    *steps, last = json.loads(line)
    try:
        exec("\n".join(steps), names)
        answer = eval(last, names)
    except OSError as error:
        answer = "refused: " + errno.errorcode.get(error.errno, str(error))
    except Exception as error:
        answer = "failed: " + repr(error)
    print(json.dumps(answer, default=repr))
