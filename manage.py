#!/usr/bin/env python3
"""Django's own commands. Run it with the project's Python: .venv/bin/python manage.py help"""

import os
import sys

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hegemon.settings")
    try:
        from django.core.management import execute_from_command_line

        import hegemon  # noqa: F401
    except ImportError:
        sys.exit("Hegemon is not installed here. Run `make setup`, then .venv/bin/python manage.py")
    execute_from_command_line(sys.argv)
