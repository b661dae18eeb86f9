"""English words that say nothing of what a text is about."""

_GROUPS = (
    "a an the this that these those some any each every all both either neither other another such",
    "i me my mine myself you your yours yourself we us our ours ourselves",
    "he him his himself she her hers herself it its itself they them their theirs themselves",
    "what which who whom whose when where why how whether",
    "am is are was were be been being do does did doing done have has had having",
    "can cannot could will would shall should might must",
    "s t d m ll re ve don doesn didn isn aren wasn weren hasn haven hadn couldn wouldn shouldn",
    "and or but nor so if then than because as while though although not no",
    "of in on at to from by for with without about into onto over under up down out off through",
    "there here too very just also only really quite again ever still much many more most",
    "something anything everything someone anyone",
    "hi hello hey bye goodbye please thanks thank ok okay yes yeah oh",
)
STOPWORDS = frozenset(word for group in _GROUPS for word in group.split())
NEGATIONS = frozenset({"not", "no", "never", "t", "cannot", "不", "没"})
