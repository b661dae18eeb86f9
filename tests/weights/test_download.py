"""GGUF downloads, from servers on the loopback interface."""

import hashlib
import os
import shutil
import socket
from collections import namedtuple

import pytest

from nosce.errors import Cancelled, NosceError
from nosce.progress import ignore
from nosce.weights import EntryFailed, Library, Machine, catalogue
from nosce.weights.download import Download
from nosce.weights.remote import Remote, Unreachable
from support.headers import write_gguf
from support.hub import COMMIT, PAGE, Hub
from support.socks import proxy_to

REPOSITORY, FILE, NAME = "maker/Tiny-GGUF", "Tiny-Q4_K_M.gguf", "tiny-q4_k_m"


@pytest.fixture
def published(hub, tmp_path):
    folder = hub.repositories[REPOSITORY] = tmp_path / "published"
    for name in ("Tiny-Q8_0.gguf", "mmproj-Tiny-Q4_K_M.gguf"):
        write_gguf(folder / name)
    return write_gguf(folder / FILE, size=200_000)


@pytest.fixture(params=["hub", "web"])
def source(request, hub, published):
    return REPOSITORY if request.param == "hub" else f"{hub.url}/files/{FILE}"


@pytest.fixture
def interrupt(hub, library, published):
    """Leaves 60% of the file downloaded, and returns that many bytes."""

    def interrupt(source):
        hub.drop_at, hub.broken = 0.6, True
        with pytest.raises(NosceError, match=r"the connection to the \w+ failed"):
            library.add(source)
        hub.drop_at = None
        hub.starts.clear()
        [download] = library.unfinished()
        assert (download.name, download.size) == (NAME, int(published.stat().st_size * 0.6))
        return download.size

    return interrupt


def test_a_model_is_downloaded_once_and_deleted_with_its_listing(
    hub, library, source, published, stored_files
):
    model = library.add(source)
    assert (model.name, model.path.read_bytes()) == (NAME, published.read_bytes())
    assert model.sha256 == hashlib.sha256(published.read_bytes()).hexdigest()
    assert library.add(source) == library.resolve(NAME) == model
    assert (hub.starts, library.unfinished()) == ([0], [])
    library.remove(NAME)
    assert stored_files() == []


@pytest.mark.parametrize(
    ("source", "quant"),
    [
        (REPOSITORY, "q8_0"),
        (f"hf.co/{REPOSITORY}:Q8_0", None),
        (f"https://huggingface.co/{REPOSITORY}/blob/v1/Tiny-Q8_0.gguf", None),
    ],
)
def test_another_quantization_is_chosen(library, published, source, quant):
    model = library.add(source, quant)
    assert model.name == "tiny-q8_0"
    assert model.path.read_bytes() == published.with_name("Tiny-Q8_0.gguf").read_bytes()


@pytest.mark.parametrize(
    ("source", "quant", "cause"),
    [
        (REPOSITORY, "Q2_K", "no Q2_K file. Choose from Q4_K_M, Q8_0"),
        (f"{REPOSITORY}:Q8_0", "Q2_K", "asks for Q8_0"),
        (f"hf.co/{REPOSITORY}/resolve/main/other.gguf", None, "no file other.gguf"),
    ],
)
def test_a_file_that_is_not_there_is_named(hub, library, published, source, quant, cause):
    with pytest.raises(NosceError, match=cause):
        library.add(source, quant)
    assert hub.starts == []


def test_a_dropped_connection_is_made_again(hub, library, source, published):
    hub.drop_at = 0.6
    assert library.add(source).path.read_bytes() == published.read_bytes()
    assert hub.starts == [0, int(published.stat().st_size * 0.6)]


@pytest.mark.parametrize("honours_range", [True, False])
def test_a_later_run_resumes(hub, library_folder, source, published, interrupt, honours_range):
    kept = interrupt(source)
    hub.honours_range = honours_range
    library = Library(library_folder)
    assert library.add(source).path.read_bytes() == published.read_bytes()
    assert (hub.starts, library.unfinished()) == ([kept], [])


@pytest.mark.parametrize("tags", [True, False])
def test_a_file_that_changed_is_not_spliced_onto_the_old(hub, library, published, interrupt, tags):
    hub.tags = tags
    interrupt(url := f"{hub.url}/files/{FILE}")
    write_gguf(published, template="{{ messages[0] }}", size=300_000)
    assert library.add(url).path.read_bytes() == published.read_bytes()


def test_a_cancelled_download_is_kept_until_it_is_discarded(hub, library, published):
    hub.stall_at = 0.5

    def cancel(progress):
        if progress.stage == "Downloading" and progress.done == progress.total // 2:
            with pytest.raises(NosceError, match="is being downloaded"):
                library.discard(NAME)
            raise Cancelled

    with pytest.raises(Cancelled):
        library.add(REPOSITORY, on_progress=cancel)
    [download] = library.discard(NAME)
    assert (download.source, download.size) == (REPOSITORY, published.stat().st_size // 2)
    assert not download.path.exists()


def test_a_web_page_is_named_and_spoils_no_earlier_work(hub, library, source, interrupt):
    kept = interrupt(source)
    hub.alter, hub.honours_range = lambda _: PAGE, False
    with pytest.raises(NosceError, match="a web page"):
        library.add(source)
    assert [download.size for download in library.unfinished()] == [kept]


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (401, r"does not let you read it \(HTTP 401\)"),
        (403, r"does not let you read it \(HTTP 403\)"),
        (404, r"has no such file.*\(HTTP 404\)"),
        (429, "too many requests.*in 90 seconds"),
        (503, "HTTP 503. Try again later"),
    ],
)
def test_a_refusal_is_named(hub, library, published, stored_files, status, cause):
    hub.status = status
    with pytest.raises(NosceError, match=cause):
        library.add(f"{hub.url}/files/{FILE}")
    hub.listing_status = status
    with pytest.raises(NosceError, match=f"the hub.*HTTP {status}"):
        library.add(REPOSITORY)
    assert stored_files() == library.unfinished() == []


def test_a_web_page_in_place_of_the_listing_is_named(hub, library, published):
    hub.listing_body = PAGE
    with pytest.raises(NosceError, match="a web page came in the hub's place"):
        library.add(REPOSITORY)


def test_a_refused_connection_is_named_without_the_password(hub, library, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(NosceError, match="the connection to the server failed") as raised:
            library.add(f"http://me:secret@{address}/m.gguf")
        assert "secret" not in str(raised.value)
        monkeypatch.setenv("HF_ENDPOINT", f"http://{address}")
        with pytest.raises(NosceError, match="the connection to the hub failed"):
            library.add(REPOSITORY)


@pytest.mark.parametrize("lists_sizes", [True, False])
def test_a_changed_byte_is_caught(hub, library, published, stored_files, lists_sizes):
    hub.alter, hub.lists_sizes = lambda body: body[:-4] + b"oops", lists_sizes
    with pytest.raises(NosceError, match=f"{FILE} arrived damaged"):
        library.add(REPOSITORY)
    assert stored_files() == library.unfinished() == []


def test_a_link_can_give_the_hash(hub, library, published):
    url, digest = f"{hub.url}/files/{FILE}", hashlib.sha256(published.read_bytes()).hexdigest()
    model = library.add(f"{url}#sha256={digest}")
    with pytest.raises(NosceError, match="arrived damaged"):
        library.add(f"{url}#sha256={'0' * 64}")
    assert library.installed() == [model]


def test_only_the_hub_gets_the_token(hub, library, published, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    with Hub() as other:
        other.repositories, hub.redirect_to = hub.repositories, other.url
        library.add(REPOSITORY)
        library.add(f"{other.url}/files/Tiny-Q8_0.gguf")
    assert set(hub.tokens) == {"Bearer hf_made_up"}
    assert other.tokens == [None, None]


@pytest.mark.parametrize("lists_sizes", [True, False])
def test_a_stale_token_does_not_block_a_public_model(
    hub, library, published, monkeypatch, lists_sizes
):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    hub.refuses_tokens, hub.lists_sizes = True, lists_sizes
    assert library.add(REPOSITORY).path.read_bytes() == published.read_bytes()


def test_a_stale_token_is_named_where_one_is_needed(hub, library, published, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    hub.refuses_tokens, hub.listing_status = True, 401
    with pytest.raises(NosceError, match="refuses your access token"):
        library.add(REPOSITORY)


def test_a_short_rate_limit_is_waited_out_and_a_long_one_told(hub, library, published):
    hub.limits = ['"api";r=0;t=240']
    with pytest.raises(NosceError, match="Try again in 240 seconds"):
        library.add(REPOSITORY)
    hub.limits, reports = ['"api";r=0;t=0', None, '"resolvers";r=0;t=0'], []
    assert library.add(REPOSITORY, None, reports.append).path.read_bytes() == published.read_bytes()
    assert any("busy" in report.stage for report in reports)


@pytest.fixture
def proxy(hub, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with proxy_to(hub) as proxy:
        yield proxy


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_socks_proxy_is_used(library, published, proxy, monkeypatch, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
    assert library.add(REPOSITORY).path.read_bytes() == published.read_bytes()
    assert proxy.connections == 2


@pytest.mark.parametrize(
    ("scheme", "cause"), [("socks4", "must start with http://"), ("socks5", "SOCKS")]
)
def test_a_proxy_of_the_wrong_kind_is_named(library, source, proxy, monkeypatch, scheme, cause):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
    proxy.greeting = b"HTTP/1.1 400 Bad Request"
    with pytest.raises(Unreachable, match=cause):
        library.add(source)


def test_a_large_file_that_cannot_chat_is_given_up_early(hub, library, published):
    write_gguf(published, template=None, size=24 << 20)
    hub.stall_at = 0.9

    def cancel_at_the_stall(progress):
        if progress.done > 0.89 * progress.total:
            raise Cancelled

    with pytest.raises(NosceError, match=f"{FILE} is not a chat model"):
        library.add(REPOSITORY, on_progress=cancel_at_the_stall)
    assert library.unfinished() == []


def test_only_what_is_left_has_to_fit_on_the_disk(hub, published, tmp_path, monkeypatch):
    body = published.read_bytes()
    remote = Remote(f"{hub.url}/files/{FILE}", FILE, sha256=hashlib.sha256(body).hexdigest())
    download = Download(remote, tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(len(body) - 1))
    with pytest.raises(OSError, match="MB of disk space"):
        download.run(ignore)
    assert download.done == 0
    download.path.write_bytes(body[:100])
    assert download.run(ignore) == remote.sha256


def test_a_file_in_the_hub_cache_is_used_there(hub, library, published, user):
    cached = user / ".cache/huggingface/hub/models--maker--Tiny-GGUF/snapshots" / COMMIT
    shutil.copytree(published.parent, cached)
    assert library.remove(library.add(REPOSITORY).name).path == cached / FILE
    assert (hub.starts, (cached / FILE).exists()) == ([], True)


def test_a_catalogue_entry_is_found_in_the_listing_and_then_needs_no_network(
    hub, library, published
):
    entry = next(entry for entry in catalogue() if entry.name == "qwen3-4b")
    hub.repositories[entry.repository] = published.parent  # Where the file has another name.
    model = library.resolve(entry.name)
    assert (model.name, model.path.read_bytes()) == (entry.name, published.read_bytes())
    assert library.add(entry.name, "Q8_0").name == "qwen3-4b-q8_0"
    hub.tokens.clear()
    assert library.add(f"hf.co/{entry.repository}/blob/main/{entry.file}") == model
    assert hub.tokens == []


def test_when_an_entry_fails_the_next_that_fits_is_offered(hub, library):
    library.machine = lambda: Machine(memory=4_300_000_000, free_disk=10**11)
    with pytest.raises(EntryFailed, match=r"HTTP 404.*fits this computer is qwen3\.5-2b") as raised:
        library.add("qwen3-8b")
    assert not raised.value.passing
