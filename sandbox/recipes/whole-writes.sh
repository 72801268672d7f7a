# Unbuffered Python drops the rest of a write that a signal interrupts, and a pause is a signal.
cat > "$OUT/.build/sitecustomize.py" <<'PYTHON'
import sys


def finish_writes(file):
    write_some = file.write

    def write(data):
        data, done = memoryview(data).tobytes(), 0
        while done < len(data):
            done += write_some(data[done:]) or 0
        return done

    file.write = write


for stream in filter(None, (sys.stdout, sys.stderr)):
    finish_writes(stream.buffer)
PYTHON
