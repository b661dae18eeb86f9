"""The self-knowledge panel and the Inquiry view, which show one loop."""

from nosce.ui.inquiry.panel import Panel
from nosce.ui.inquiry.state import InquiryState
from nosce.ui.inquiry.view import InquiryView

__all__ = ["InquiryState", "InquiryView", "Panel"]
