"""The encoder's process: the only place that imports sentence-transformers."""

from nosce.memory.finder_worker import find
from nosce.workers import Link

_BATCH = 16


def serve(link: Link) -> None:
    """Receive a folder, and send the vectors' length; then answer each request.

    One to embed has texts, whether they are queries, and a prefix: None for the model's own prompt.
    """
    import torch
    from sentence_transformers import SentenceTransformer

    # oneDNN keeps memory for each length of text that it meets, and is no quicker.
    torch.backends.mkldnn.set_flags(False)  # type: ignore[no-untyped-call]
    model = SentenceTransformer(
        link.receive(),
        device="cpu",
        local_files_only=True,
        trust_remote_code=False,
        model_kwargs={"use_safetensors": True},  # The older format is a pickle.
    )
    link.send(len(model.encode("")))
    while True:
        job, *request = link.receive()
        if job == "find":
            link.send(find(*request))
            continue
        texts, query, prefix = request
        encode = model.encode_query if query else model.encode_document
        link.send(
            encode(
                texts,
                prompt=prefix,
                batch_size=_BATCH,
                normalize_embeddings=True,
                show_progress_bar=False,
            )
        )
