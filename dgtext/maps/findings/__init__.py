"""What a map tells about its texts. Arrays go in, and arrays come out.

``_similar`` lists each text's most similar texts, and ``_duplicates`` groups those that are nearly
the same.
"""
