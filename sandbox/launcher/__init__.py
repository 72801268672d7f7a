"""The program that lives inside a sandbox and starts, stops and ends the untrusted one.

It runs under the sandbox's own Python, so it imports only the standard library and itself.
"""
