"""How long work is run.

``_parallel`` shares it among threads and processes, ``_interrupts`` lets Ctrl-C stop it, and
``_progress`` tells a caller how far it has got.
"""
