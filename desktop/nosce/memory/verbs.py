"""English past forms that no stemmer reaches: "When did I buy it?" is answered by "I bought it"."""

_FORMS = (
    "become became, begin began begun, break broke broken, bring brought, build built, buy bought",
    "catch caught, choose chose chosen, come came, dig dug, draw drew drawn, drink drank",
    "drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought",
    "find found, fly flew flown, forget forgot forgotten, get got, give gave given, go went gone",
    "grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew",
    "lead led, learn learnt, leave left, lend lent, lose lost, make made, mean meant, meet met",
    "pay paid, ride rode ridden, run ran, say said, see saw seen, sell sold, send sent, shoot shot",
    "sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood",
    "steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought",
    "throw threw thrown, wake woke, wear wore worn, win won, write wrote written",
)
_VERBS = [verb.split() for line in _FORMS for verb in line.split(", ")]
_OTHERS = {form: [other for other in verb if other != form] for verb in _VERBS for form in verb}


def other_forms(word: str) -> list[str]:
    return _OTHERS.get(word, [])
