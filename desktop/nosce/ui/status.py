"""The status bar."""

from PySide6.QtWidgets import QStatusBar

from nosce.engine import ModelInfo
from nosce.text.writing import counted
from nosce.ui.session import Session
from nosce.ui.widgets import label, tooltip

_LONGEST_NAME = 40
# So many are embedded before anyone could read of it.
_FEW = 32


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.model, self.memory = label(role="small"), label(role="small")
        self.setSizeGripEnabled(False)
        self.setContentsMargins(12, 2, 12, 2)
        self.addWidget(self.model, 1)
        self.addPermanentWidget(self.memory)
        session.status_changed.connect(self._refresh)

    def _refresh(self) -> None:
        session = self._session
        self.model.setText("  ·  ".join(self._model_facts()))
        self.model.setToolTip(tooltip(session.info.placement if session.info else ""))
        problem = session.recall.problem if session.recall else None
        if session.recall and session.recall.ready:
            recall = "Recall by meaning and keywords"
            if session.behind > _FEW:
                recall = f"{session.behind:,} not yet searchable by meaning"
        elif session.missing_encoder:
            recall = "Recall by keywords only: no memory encoder (see Models)"
        else:
            recall = "Recall by keywords only" if problem else "Starting the memory encoder…"
        count = session.memory_count
        memories = "" if count is None else f"{counted(count, 'memory', 'memories')}  ·  "
        self.memory.setText(memories + recall)
        self.memory.setToolTip(tooltip(problem or ""))

    def _model_facts(self) -> list[str]:
        session, info = self._session, self._session.info
        if session.model is None:
            return ["Looking for the model…" if session.phase == "finding" else "No model"]
        facts = [session.model.name[:_LONGEST_NAME]]
        if info is None:
            return [*facts, "did not load" if session.phase == "failed" else "loading…"]
        facts += [info.quantization, info.device]
        if not info.address:
            facts.append(
                f"{info.layers_offloaded} of {info.layers} layers offloaded{_reason(info)}"
            )
        if session.tokens_per_second > 0:
            facts.append(f"{session.tokens_per_second:.1f} tokens/s")
        return facts


def _reason(info: ModelInfo) -> str:
    if info.fell_back:
        return " (GPU failure: see Settings)"
    return " (see Settings)" if info.shortfall else ""
