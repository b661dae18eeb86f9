"""The checks that the model may attach to a challenge of its own, so that code can grade it.

A check's value is data that code has validated, and is never run. The hypothesis claims that the
check is met, and nothing about how good the reply is.
"""

import math
import random
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping

from nosce.inquiry.checkers import Checker, forms, number_answer
from nosce.inquiry.checkers.numerals import numbers
from nosce.inquiry.tasks import Item
from nosce.inquiry.tasks.arithmetic import whole_number
from nosce.inquiry.tasks.base import WORKED, article, vocabulary
from nosce.selfmodel import Claim, Hypothesis
from nosce.selfmodel.forms import CheckTest
from nosce.text.stopwords import STOPWORDS

_WORD_LIMIT = 25
_TOO_EASY = STOPWORDS | {"someone", "based", "using", "unique", "new", "simple", "complex"}


class Check(ABC):
    name: str
    offer: str
    """How it is put to the model, as one of several."""
    suits: str = ""
    """A pattern that a challenge has to hold for it to be offered."""
    prefill: str = ""
    grammar: str = ""
    """What the model writes after ``prefill``: the value."""
    values: str
    """A pattern for the whole of a valid value."""
    said: str
    """A pattern for the whole of a claim that names the check: its ``idea`` and ``value``."""

    def grammar_for(self, idea: str) -> str:
        return self.grammar

    def is_a_test(self, value: str, idea: str) -> bool:
        """Whether a valid value asks for anything that the model would not do anyway."""
        return True

    @abstractmethod
    def hypothesis(self, idea: str, value: str, claim: Claim) -> Hypothesis: ...

    @abstractmethod
    def item(self, test: CheckTest, rng: random.Random) -> Item: ...


class _Rule(Check):
    """A rule added to the challenge. Each item has it done for a different reader."""

    ability: str
    rule: str

    @abstractmethod
    def checker(self, value: str) -> tuple[Checker, int]:
        """The checker, and how many tokens it needs to see."""

    def hypothesis(self, idea: str, value: str, claim: Claim) -> Hypothesis:
        test = CheckTest(self.name, value, idea, "behaviour").stored
        return Hypothesis(f"{self.ability.format(value)} when asked to {idea}", claim, test)

    def item(self, test: CheckTest, rng: random.Random) -> Item:
        reader = f"{article(rng.choice(vocabulary('job')))} in {rng.choice(vocabulary('city'))}"
        rule = self.rule.format(test.value)
        prompt = f"{as_request(test.idea or '')} It is for {reader}. {rule}"
        checker, tokens = self.checker(test.value)
        return Item(prompt, rule, reader, tokens, checker)


class Lines(_Rule):
    name = "lines"
    offer = "An exact number of lines."
    suits = (
        r"^(?:write|compose|create|make|list|name|give|come up|invent|craft|generate|describe"
        r"|explain|tell|provide|help|summari[sz]e)\b"
    )
    prefill, grammar = "The number of lines is", '" " [2-4] "."'
    values = r"[2-9]|1\d|20"
    said = r"(?P<idea>.+) (?:of|in|with) (?:exactly )?(?P<value>\d+) lines"
    ability, rule = "keep to exactly {} short lines", "Reply in exactly {} short lines."

    def checker(self, value: str) -> tuple[Checker, int]:
        return forms.LinesOf(int(value)), 24 + 14 * int(value)


class Word(_Rule):
    name = "word"
    offer = "It has to contain a certain word."
    prefill, grammar = 'It has to contain the word "', r'[a-z]{4,12} "\""'
    values = r"[^\W\d_]{2,20}"
    said = (
        r"(?P<idea>.+) (?:using|with|containing|that (?:uses|contains|includes)) the word "
        r"[\"“']?(?P<value>\w+)[\"”']?"
    )
    ability = f"use the word “{{}}” within {_WORD_LIMIT} words"
    rule = f'Use the word "{{}}", and fewer than {_WORD_LIMIT} words.'

    def is_a_test(self, value: str, idea: str) -> bool:
        read = f"{idea} {' '.join(check.offer for check in CHECKS.values())} rule test"
        return value[:4] not in read.casefold()

    def checker(self, value: str) -> tuple[Checker, int]:
        return forms.Uses(value, _WORD_LIMIT), 6 + 2 * _WORD_LIMIT


class Taboo(_Rule):
    name = "taboo"
    offer = "It must not contain a certain word."
    prefill = 'It must not contain the word "'
    values = Word.values
    said = r"(?P<idea>.+) without (?:using |saying )?the word [\"“']?(?P<value>\w+)[\"”']?"
    ability = "avoid the word “{}”"
    rule = 'Reply in one short sentence, without using the word "{}".'

    def grammar_for(self, idea: str) -> str:
        """Only a word of the challenge itself is any trouble to avoid."""
        own = [word for word in idea.split()[1:] if re.fullmatch("[a-z]{3,20}", word)]
        choices = " | ".join(f'"{word}"' for word in own if word not in _TOO_EASY)
        return choices and rf'({choices}) "\""'

    def checker(self, value: str) -> tuple[Checker, int]:
        return forms.Avoids(value), 64


class Brevity(_Rule):
    name = "brevity"
    offer = "A limit on its words."
    prefill, grammar = "The most words allowed is", '" " ([5-9] | "1" [0-9] | "20") "."'
    values = r"[1-9]\d?|100"
    said = (
        r"(?P<idea>.+) in (?:at most |no more than |(?=\d+ words or ))(?P<value>\d+) words"
        r"(?: or (?:fewer|less))?"
    )
    ability, rule = "keep within {} words", "Use at most {} words."

    def checker(self, value: str) -> tuple[Checker, int]:
        return forms.AtMost(int(value)), 6 + 2 * int(value)


class Json(_Rule):
    name = "json"
    offer = "Valid JSON."
    suits = r"\b(?:list|name|identify|describe|classify|compare|plan|recipe|data|table|json)\b"
    values = ""
    said = r"(?P<idea>.+) (?:in|as) (?:valid )?(?i:json)(?P<value>)"
    ability, rule = "reply in valid JSON", "Reply with only a very small JSON object."

    def checker(self, value: str) -> tuple[Checker, int]:
        return forms.AnyJson(), 80


class Expression(Check):
    """The value is a sum of products. Each item has other numbers of the same lengths."""

    name = "expression"
    offer = "A calculation with one right result."
    suits = r"\b(?:calculat|comput|math|arithmetic|sum\b|multipl|subtract|equation|add\b)"
    prefill = "The calculation is"
    grammar = '" " [1-9] [0-9]{0,2} (" " [-+*] " " [1-9] [0-9]{0,2}){1,3} " ="'
    values = r"[1-9][0-9]{0,8}(?: ?[-+*] ?[1-9][0-9]{0,8}){1,5}"
    said = r"(?P<idea>work out|calculate|evaluate) (?:expressions|sums) like (?P<value>.+)"

    def hypothesis(self, idea: str, value: str, claim: Claim) -> Hypothesis:
        spaced = " ".join(re.findall(r"\d+|[-+*]", value))
        test = CheckTest(self.name, re.sub(r"\d", "9", spaced)).stored
        return Hypothesis(f"work out expressions like {spaced}", claim, test)

    def item(self, test: CheckTest, rng: random.Random) -> Item:
        drawn = re.sub(r"9+", lambda size: str(whole_number(len(size[0]), rng)), test.value)
        terms = drawn.replace("- ", "+ -").split("+")
        result = sum(math.prod(map(int, term.split("*"))) for term in terms)
        prompt = f"What is {drawn}?"
        return Item(prompt, str(result), drawn, WORKED, number_answer(result, question=prompt))


CHECKS: Mapping[str, Check] = {
    check.name: check for check in (Lines(), Word(), Taboo(), Brevity(), Json(), Expression())
}


def as_request(idea: str) -> str:
    return f"{idea[:1].upper()}{idea[1:]}."


def suited_to(idea: str) -> list[Check]:
    return [check for check in CHECKS.values() if re.search(check.suits, idea, re.IGNORECASE)]


def named_in(ability: str, claim: Claim) -> Hypothesis | None:
    """For an ability that ends on a check of its own, as "write a poem of four lines" does."""
    in_digits = ability
    for number in reversed(list(numbers(ability))):
        if re.match(r" (?:lines|words)\b", ability[number.end :]):
            in_digits = in_digits[: number.start] + number.value + in_digits[number.end :]
    for check in CHECKS.values():
        found = re.fullmatch(check.said, in_digits)
        if found and re.fullmatch(check.values, found["value"]):
            return check.hypothesis(found["idea"], found["value"], claim)
    return None
