"""The languages, and their stop words.

``_languages.stop_list`` gives a language's list: our English one, or a published one with our
``_list_changes``. ``_stop_entries`` handles the entries that are not plain words. ``_word_lists``
has the English list, and the words that have a part in cutting passages and in naming.
``_feelings`` has those that judge or ask.
"""
