"""A stand-in for llama-server on loopback."""

import contextlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TEMPLATE = (
    "{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}<|end|>{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant\n{% endif %}"
)
_TOKEN = re.compile(r"<\|(?:start|end)\|>|</?think>| ?\w+|.", re.DOTALL)


class LlamaServer(ThreadingHTTPServer):
    """``reply`` gets the prompt. ``fault`` is a status, ``drop`` or ``silence``, for completions.

    ``asked`` has each completion's request, with its prompt as a list of pieces.
    """

    daemon_threads, request_queue_size = True, 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.key, self.file, self.template = "", "Big-Q4_K_M.gguf", TEMPLATE
        self.reply = lambda prompt: "It is Lima."
        self.fault, self.gives_odds, self.temperature = None, True, 0.8
        self.asked, self.paths, self.pieces = [], [], []
        self.lock, self.over = threading.Lock(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.over.set()
        self.shutdown()
        self.server_close()

    def tokenize(self, text):
        with self.lock:
            found = _TOKEN.findall(text)
            self.pieces += [piece for piece in dict.fromkeys(found) if piece not in self.pieces]
            return [{"id": self.pieces.index(piece), "piece": piece} for piece in found]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        sampling = {"temperature": server.temperature}
        properties = {
            "default_generation_settings": {"n_ctx": 4096, "params": sampling},
            "total_slots": 4,
            "model_path": f"C:\\models\\{server.file}",
            "chat_template": server.template,
            "eos_token": "<|end|>",
        }
        meta = {"n_params": 8 * 10**9, "size": 5 * 10**9, "n_vocab": 999, "ftype": "Q4_K - Medium"}
        pages = {"/props": properties, "/v1/models": {"data": [{"meta": meta}]}}
        if self._let_in():
            self._answer(200 if self.path in pages else 404, pages.get(self.path))

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self._let_in():
            return
        if self.path == "/tokenize":
            self._answer(200, {"tokens": server.tokenize(body["content"])})
        elif isinstance(server.fault, int):
            self._answer(server.fault, {"error": {"message": "Loading model"}})
        else:
            with contextlib.suppress(OSError):
                self._complete(body | {"prompt": [server.pieces[n] for n in body["prompt"]]})

    def _complete(self, body):
        server = self.server
        server.asked.append(body)
        predicts = "# prediction" in body["grammar"]
        text = " 7" if predicts else server.reply("".join(body["prompt"]))
        tokens = server.tokenize(f"{text}<|end|>")
        self.send_response(200)
        self.end_headers()
        for number, token in enumerate(tokens[: body["n_predict"]]):
            if server.fault and number == 2:
                server.over.wait(30 * (server.fault == "silence"))
                return
            odds = {"id": token["id"], "token": token["piece"], "logprob": -0.1}
            given = [odds] if body["n_probs"] and server.gives_odds else []
            self._event(
                content=token["piece"], tokens=[token["id"]], completion_probabilities=given
            )
        self._event(stop=True, stop_type="limit" if len(tokens) > body["n_predict"] else "eos")

    def _event(self, **fields):
        self.wfile.write(f"data: {json.dumps(fields)}\n\n".encode())

    def _let_in(self):
        self.server.paths.append(self.path)
        if self.server.key and self.headers["Authorization"] != f"Bearer {self.server.key}":
            self._answer(401, {"error": {"message": "Invalid API Key"}})
            return False
        return True

    def _answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
