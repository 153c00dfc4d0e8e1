import pickle

import numpy as np
import pytest
from corpus import tiny_model
from numpy.testing import assert_allclose

from dgtext import TokenVectors

NAME = "distilbert/distilbert-base-uncased"


@pytest.fixture(scope="module")
def own_output(pretrained):
    pretrained(NAME)
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(NAME), AutoModel.from_pretrained(NAME)

    def states(text, layer=-1):
        found = model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        return found.hidden_states[layer][0, 1:-1].detach().numpy()

    return states


@pytest.mark.parametrize("layer", [-1, 0, 3])
def test_the_models_own_vectors(own_output, layer):
    texts = ["Geese flew over the unfrozen pond.", "ice", "ice ice ice", " "]
    clouds = TokenVectors(NAME, layer=layer).fit_transform(texts)
    for text, cloud in zip(texts, clouds, strict=True):
        assert_allclose(cloud, own_output(text, layer), atol=1e-4)
    assert clouds[3].shape == (0, 768)


def test_a_long_text_loses_no_token(own_output):
    parts = [" ".join(["cold", word] * 200) for word in ("ice", "pond", "wind")]
    step, text = TokenVectors(NAME), " ".join(parts)
    assert_allclose(step.fit_transform([text])[0], np.vstack([*map(own_output, parts)]), atol=1e-4)
    assert step.point_names([text]) == [text.split()]


def test_typed_marks_stay_text_and_the_model_is_saved_by_name(own_output):
    step = TokenVectors(NAME).fit(["ice"])
    assert step.point_names(["[SEP] hoeing \ud800"]) == [
        ["[", "sep", "]", "ho", "##ein", "##g", "?"]
    ]
    saved = pickle.dumps(step)
    assert len(saved) < 1000
    assert_allclose(pickle.loads(saved).transform(["ice"])[0], own_output("ice"), atol=1e-4)


def test_a_model_that_states_no_length_gets_windows_too():
    assert TokenVectors(tiny_model()).fit_transform(["bean " * 1100])[0].shape == (1100, 4)


def test_errors(tmp_path):
    with pytest.raises(ValueError, match="layer must be an integer from -2 to 1"):
        TokenVectors(tiny_model(), layer=2).fit(["bean"])
    with pytest.raises(ValueError, match="could not be loaded"):
        TokenVectors(tmp_path).fit(["bean"])
    with pytest.raises(ValueError, match="device='cuda:99'"):
        TokenVectors(tiny_model(), device="cuda:99").fit(["bean"])
