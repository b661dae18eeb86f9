"""llama.cpp's own tools, llama-cpp-python's own class, and Nosce, all set up alike."""

import contextlib
import http.client
import json
import socket
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from nosce.mind import Mind

CONTEXT = 4096


def ratio(name, ours, theirs, unit):
    """Of the medians."""
    first, second = statistics.median(ours), statistics.median(theirs)
    runs = " against ".join(" ".join(f"{x:.3g}" for x in side) for side in (ours, theirs))
    print(f"{name}: {first:.3g} against {second:.3g} {unit}: {first / second:.2f}x ({runs})")


@dataclass(frozen=True)
class Bench:
    model: Path
    threads: int
    tools: Path
    release: Path
    data: Path

    @contextlib.contextmanager
    def home(self):
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)

    def nosce(self, home, **options):
        mind = Mind(home, str(self.model), **options)
        mind.change_settings(threads=self.threads, context=CONTEXT)
        return mind

    def llama_bench(self, depth, tokens):
        """Tokens a second."""
        sizes = ["-p", 0, "-n", tokens, "-d", depth, "-r", 1]
        ran = subprocess.run(self._tool("llama-bench", *sizes, "-o", "json"), capture_output=True)
        ran.check_returncode()
        return json.loads(ran.stdout)[0]["avg_ts"]

    @contextlib.contextmanager
    def stock(self):
        """A function from a batch of requests and their prompts to the tokens that it wrote."""
        from llama_cpp import Llama, LlamaGrammar

        threads = {"n_threads": self.threads, "n_threads_batch": self.threads}
        model = Llama(str(self.model), n_ctx=CONTEXT, n_gpu_layers=-1, verbose=False, **threads)

        def complete(request, prompt):
            grammar = request.grammar and LlamaGrammar.from_string(request.grammar, verbose=False)
            done = model.create_completion(prompt, grammar=grammar, **_options(request))
            return done["usage"]["completion_tokens"]

        with contextlib.closing(model):
            yield lambda batch: sum(complete(*each) for each in batch)

    @contextlib.contextmanager
    def server(self, slots):
        """The same, with a whole batch sent at once."""

        def complete(asked):
            request, prompt = asked
            body = {"prompt": prompt, "grammar": request.grammar or "", **_options(request)}
            return _call(port, "POST", "/completion", body)["tokens_predicted"]

        with self.serving(slots) as port, ThreadPoolExecutor(64) as pool:
            yield lambda batch: sum(pool.map(complete, batch))

    @contextlib.contextmanager
    def serving(self, slots):
        """The port of a llama-server."""
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        sizes = ["-c", CONTEXT, "-np", slots, "--kv-unified"]
        command = self._tool("llama-server", *sizes, "--host", "127.0.0.1", "--port", port)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, **quiet) as process:
            try:
                while process.poll() is None:
                    time.sleep(0.3)
                    with contextlib.suppress(OSError):
                        if _call(port, "GET", "/health").get("status") == "ok":
                            break
                yield port
            finally:
                process.kill()

    def _tool(self, name, *arguments):
        return [*map(str, [self.tools / name, "-m", self.model, "-t", self.threads, *arguments])]


def _call(port, method, path, body=None):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as link:
        link.request(method, path, body and json.dumps(body))
        return json.loads(link.getresponse().read())


def _options(request):
    return {
        "max_tokens": request.max_tokens,
        "temperature": request.sampling.temperature,
        "repeat_penalty": request.sampling.repeat_penalty,
        "stop": list(request.stop),
    }
