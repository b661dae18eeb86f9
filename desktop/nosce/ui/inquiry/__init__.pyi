from .panel import Panel
from .state import InquiryState
from .view import InquiryView

__all__ = ["InquiryState", "InquiryView", "Panel"]
