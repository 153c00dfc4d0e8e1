"""What a map tells about its texts. Arrays and a map's results go in, and tables come out.

``_results`` is all that is read of a map, and ``_tables`` lays that out for pandas. ``_shares``
counts each theme, and ``_key_points`` each key point. ``_parents`` rolls themes up. ``_effects``,
``_trends``, ``_scores``, ``_changes`` and ``_breakdowns`` set them against the user's columns, with
the help of ``statistics/``. ``answers/`` puts it all into one report, in words.
"""
