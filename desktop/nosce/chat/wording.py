"""What both front ends say of the aids that a reply used."""

from nosce.answering.aids import Aid

AID_WORDS: dict[Aid, str] = {
    "retry": "The model was asked again, and told to keep to what is on record.",
    "opening": "The reply's first words were dictated to the model.",
    "replacement": "The record's own statement stands in for the model's reply.",
}
WHY_AIDS = "Aids apply only to questions about the model or you, until tests show no need for them."
