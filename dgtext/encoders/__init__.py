"""Models that turn texts into vectors: finding, loading and calling them. It has no estimator.

``_text_model`` checks and runs the model of ``pretrained=``, which ``_model_names`` chooses. Its
``_model_files`` are downloaded once, and ``_bert`` builds one that has no ONNX file.
``_calling`` takes whatever a user passes as an encoder, and
with torch ``_token_model`` gives a vector for each token.
"""
