import pytest

from nosce.errors import NosceError
from nosce.weights.links import HubLink, WebLink, existing_path, links_to_a_model, parse_link

HUB = "https://huggingface.co/a/B-GGUF"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" a/B-GGUF\n", {}),
        ("a/B-GGUF:UD-Q4_K_XL", {"quant": "UD-Q4_K_XL"}),
        ("hf.co/a/B-GGUF:q8_0", {"quant": "q8_0"}),
        ("hf.co/a/B-GGUF:latest", {}),
        ("hf://a/B-GGUF", {}),
        (f"{HUB}/", {}),
        (f"{HUB}.git", {}),
        (f"{HUB}?local-app=ollama#usage", {}),
        (f"{HUB}/tree/main", {}),
        (f"{HUB}/tree/main/Q8_0/", {"path": "Q8_0"}),
        (f"{HUB}?show_file_info=b.gguf", {"path": "b.gguf"}),
        (f"{HUB}/resolve/main/x/b%20c.gguf?download=true", {"path": "x/b c.gguf"}),
        (f"{HUB}/blob/refs%2Fpr%2F3/b.gguf", {"revision": "refs/pr/3", "path": "b.gguf"}),
        (f"{HUB}/blob/refs/pr/3/b.gguf", {"revision": "refs/pr/3", "path": "b.gguf"}),
    ],
)
def test_the_ways_of_naming_a_repository(text, expected):
    assert parse_link(text) == HubLink("a/B-GGUF", **expected)


def test_a_look_alike_of_the_hub_is_any_other_server():
    url = "https://huggingface.co.example/a/b/resolve/main/m%20n.gguf"
    assert parse_link(url) == WebLink(url)
    assert parse_link(url).file == "m n.gguf"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("https://huggingface.co/unsloth", "not the page of a model"),
        ("https://huggingface.co/datasets/squad", "not the page of a model"),
        ("http://", "names no server"),
        ("http://example.test:port/m.gguf", "not a web address"),
        ("http://example.test/m.gguf#sha256=abc", "not a SHA-256"),
    ],
)
def test_a_bad_link_is_named(text, cause):
    with pytest.raises(NosceError, match=cause):
        parse_link(text)
    assert not links_to_a_model(text)


def test_a_path_as_a_file_manager_copies_it(tmp_path):
    path = tmp_path / "My Model.gguf"
    path.touch()
    assert existing_path(f'"{path}"') == existing_path(path.as_uri()) == path
