"""The encoder's process: the only place that imports sentence-transformers."""

from nosce.workers import Link

_BATCH = 16


def serve(link: Link) -> None:
    """Receive a folder and send the vectors' length; then answer each list of texts."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(
        link.receive(), device="cpu", local_files_only=True, trust_remote_code=False
    )
    link.send(len(model.encode("")))
    while True:
        texts = link.receive()
        link.send(
            model.encode(
                texts, batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
            )
        )
