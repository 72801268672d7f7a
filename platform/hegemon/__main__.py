import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # the current folder, where a user's own engine.py would hide ours
    from hegemon.cli import main

    main(prog_name="hegemon")
