"""Getting each answer, and what the table is shown of an attack meanwhile."""

from itertools import count

from referee.core import values
from referee.core.display import EVERYONE, Block, Grid, Heading, Paragraph, Phases, Style
from referee.core.errors import Advice, BadInput, Remedy, flag
from referee.core.fields import Field, Option, Syntax, each, stored
from referee.core.form import Form
from referee.core.values import counted, matches, plain
from referee.files import shell
from referee.games.quiz import cards, keys, state
from referee.games.quiz.cards import DRAWN, OWN, PASSED, Asked, Card, Deck
from referee.games.quiz.commands import facts
from referee.games.quiz.commands.facts import ANSWERS
from referee.games.quiz.participants import Lineup
from referee.games.quiz.rules import Answer, Attack, Question, foreseen


def opening(lineup: Lineup, attack: Attack, question: Question) -> list[Block]:
    """Who attacks whom, and the path of phases up to and past this question."""
    attacker, target = lineup.attacker.title, lineup.defender.mid_sentence
    if lineup.at_base:
        path, target = [question.title], f"{target}'s base" if lineup.scored_game else "a base"
    else:
        path = [each.title for each, _ in foreseen(attack, lineup.rules).asked]
    return [
        Heading(f"{attacker} attacks {target}", EVERYONE),
        Phases(path, path.index(question.title), EVERYONE),
    ]


def stakes(lineup: Lineup, attack: Attack, question: Question, domain: str | None) -> list[Block]:
    """Who answers in what, and what hangs on it."""
    side = lineup.side(question.by)
    if not domain and question.domain == "hex":
        domain = "the domain of the defender's hex"
    elif not domain:
        domain = f"the domain of the {question.domain}'s class"
    who = f"{question.title}: {side.player or side.name} answers in {domain}, tier {question.tier}."
    lines = [_price(lineup, attack, question)]
    # The rare facts are repeated, so that a pressed key is seen to have acted.
    if shift := attack.shifts.get(question.phase):
        lines.append(f"Its tier is shifted by {shift:+}.")
    lines += [f"{fact.label}." for fact in facts.RARE if lineup.inputs[fact]]
    blocks: list[Block] = [
        Paragraph(who, Style.STRONG, audience=EVERYONE),
        Paragraph(" ".join(lines), audience=EVERYONE),
    ]
    if question.slot == "detection-2":
        blocks += [Paragraph(text, Style.WARNING) for text in without_zero_day(lineup, attack)]
    return blocks


def without_zero_day(lineup: Lineup, attack: Attack) -> list[str]:
    """The reminder for a Security unit that Zero Day would have helped (QR14)."""
    if lineup.attacker.class_name != state.SECURITY or attack.attacker.zero_day:
        return []
    text = f"{lineup.attacker.name} has no Zero Day, which gets past a Firewall and reduced damage."
    if not lineup.scored_game:
        return [Advice(text, flag("turn it on", "--zero-day"))]
    words = f"{shell.quote(lineup.attacker.name)} --zero-day yes"
    return [Advice(text, Remedy("turn it on", "quiz.adjust", words))]


def _price(lineup: Lineup, attack: Attack, question: Question) -> str:
    rules = lineup.rules
    cost = rules[keys.COST[attack.difficulty]]
    if question.phase == "detection":
        return "Right blocks the attack, costing the attacker 1 AP. Wrong lets it on."
    if question.phase == "base":
        return f"Right costs {cost} BP and the base falls. Wrong destroys the attacking unit."
    miss = f"A miss costs the attacker 1 AP and {plain(rules[keys.MISS_HP])} HP."
    if lineup.scored_game and foreseen(attack, rules, "breach").attacker.hp == 0:
        miss = "A miss would eliminate the attacker."
    if question.phase == "breach":
        return f"Answering costs {cost} BP. {miss}"
    if question.phase == "payload" and lineup.scored_game and foreseen(attack, rules).killed:
        return f"A hit would eliminate the defender. {miss}"
    return miss


_ANOTHER, _OWN = "another", "own"


SAID = stored("said", "what the players answered", dict[str, str])
FIELDS = (ANSWERS, DRAWN, PASSED, SAID, OWN)


def domain_of(lineup: Lineup, question: Question) -> str | None:
    if question.domain == "hex":
        return lineup.inputs.get(facts.HEX_DOMAIN) or None
    class_name = lineup.side(question.domain).class_name
    return state.classes(lineup.table.state)[class_name] if class_name else None


class Asker:
    """Draws each question that the rule calls for, and gets its answer from the form."""

    def __init__(self, form: Form, lineup: Lineup) -> None:
        self.form, self.lineup, self.attack = form, lineup, facts.attack_of(lineup)
        answers = form.value(ANSWERS) or []
        self._given = answers if form.gave(ANSWERS) and isinstance(answers, list) else []
        self._old = answers if isinstance(answers, dict) else {}
        self._drawn_before = form.value(DRAWN) or {}
        self._said_before = form.value(SAID) or {}
        self._passed = list(form.value(PASSED) or ())
        is_offering = lineup.scored_game and not (lineup.at_base or form.gave(ANSWERS))
        self._rare = facts.that_could_matter(self.attack, form.rules) if is_offering else []
        self.deck = Deck(form)
        self.asked: list[Asked] = []

    def __call__(self, question: Question) -> Answer:
        slot, domain, position = question.slot, self._domain(question), len(self.asked)
        known = self._given[position] if position < len(self._given) else None
        card = None if self.form.value(OWN) else self._drawn_before.get(slot)
        for attempt in count():
            name = _attempt_name(question, domain, attempt)
            if card is None:
                used = [*self._passed, *(each.card["text"] for each in self.asked if each.card)]
                card = self.deck.draw(name, question, domain, used)
            judged = known or self._put(name, question, domain, card)
            if card and judged in (_ANOTHER, _OWN):
                self._passed.append(card["text"])
                card = None
            if judged == _OWN:
                name = _attempt_name(question, domain, -1)  # apart from every drawn one
                judged = self._put(name, question, domain, None)
            if judged != _ANOTHER:
                break
        answer, player = Answer(judged), self.lineup.side(question.by).player
        said = None if answer is Answer.BACK else self._said(name, slot, card)
        self.asked.append(Asked(question, answer, player, card, said))
        return answer

    def ask_all(self) -> None:
        """Get each answer, and store it under its question, where no correction can shuffle it."""
        self.lineup.resolve(self.attack, self, self.form.rules)
        used = len(self.asked)
        if len(self._given) > used:
            raise BadInput(
                f"--answers has {len(self._given)} answers, but this was over after "
                f"{counted(used, 'question')}; drop the last {len(self._given) - used}."
            )
        form, asked = self.form, {each.question.slot: each for each in self.asked}
        form.keep(ANSWERS, {slot: each.answer for slot, each in asked.items()})
        form.keep(DRAWN, {slot: each.card for slot, each in asked.items() if each.card} or None)
        form.keep(PASSED, self._passed or None)
        form.keep(SAID, {slot: each.said for slot, each in asked.items() if each.said} or None)
        if "payload" not in asked and self.lineup.inputs.has(facts.UNMOVED):
            for unused in (facts.UNMOVED, facts.HEX_TIER, facts.HEX_DOMAIN):
                form.keep(unused, None)
        form.reminders += self.deck.warnings
        unseen = self.asked[: len(self._given)]  # --answers kept them from any prompt
        if self.asked[-1].answer is not Answer.BACK:  # the last is shown above its answer
            unseen = unseen[: used - 1]
        if rows := [(cards.in_full(each, each.card),) for each in unseen if each.card]:
            form.blocks.append(Grid((), rows, "Drawn from the bank"))

    def _said(self, name: str, slot: str, card: Card | None) -> str | None:
        """What the seat sent. A correction keeps it for as long as the question is the same."""
        said = cards.ALL_OF.join(self.form.value(_reply_field(name)) or ())
        if said and said != cards.BACKING_OUT:
            return said
        return self._said_before.get(slot) if card == self._drawn_before.get(slot) else None

    def _domain(self, question: Question) -> str | None:
        if question.domain == "hex":
            domains = self.deck.domains()
            if not self._given:
                facts.ask_hex(self.form, self.lineup, domains, lambda: self._so_far(question))
            typed = self.lineup.inputs.get(facts.HEX_DOMAIN)
            if typed and len(found := matches(typed, domains)) == 1:
                self.form.keep(facts.HEX_DOMAIN, found[0])
        return domain_of(self.lineup, question)

    def _put(self, name: str, question: Question, domain: str | None, card: Card | None) -> str:
        options = [Option("right", "Right", "y"), Option("wrong", "Wrong", "n")]
        if question.may_back_out:
            options.append(Option("back", "Backs out, for free", "b"))
        if card:
            options.append(Option(_ANOTHER, "Draw another question", "a"))
            options.append(Option(_OWN, "Ask my own", "o"))
        example = ",".join([*(each.answer for each in self.asked), Answer.RIGHT])
        needs = f"--answers needs one for {question.title}: try --answers {example}."
        form, seat = self.form, self.lineup.side(question.by).player
        reply = cards.reply_to(card, _reply_field(name).name, may_back_out=question.may_back_out)
        with facts.offering_a_shift(form, question), facts.offering(form, self._rare):
            return form.ask(
                Field(name, f"{question.title}:", str, Syntax.PASSING),
                options=options,
                intro=lambda: self._intro(question, domain, card),
                suggested=self._old.get(question.slot),
                needs=needs,
                seat=seat,
                reply=reply if seat else None,
            )

    def _so_far(self, question: Question) -> list[Block]:
        """Where the attack stands, with the answer to the question that was judged last."""
        blocks = opening(self.lineup, self.attack, question)
        for last in self.asked[-1:]:
            blocks += cards.revealed(last)
            if last.card:
                self.form.spend(last.card["text"])
        return blocks

    def _intro(self, question: Question, domain: str | None, card: Card | None) -> list[Block]:
        blocks = self._so_far(question) + stakes(self.lineup, self.attack, question, domain)
        blocks += [Paragraph(warning, Style.WARNING) for warning in self.deck.warnings]
        if card:
            blocks += cards.unjudged(card)
        return blocks


def _attempt_name(question: Question, domain: str | None, attempt: int) -> str:
    """The name of a draw and of its prompt. A new domain or tier means a new question."""
    return f"{question.slot} question in {domain} at {question.tier}, try {attempt}"


def _reply_field(prompt_name: str) -> Field[list[str]]:
    """What a seat sends to a prompt. It is a list, since the seat may tick several choices."""
    return Field(f"reply to {prompt_name}", "What was answered", each(values.note), Syntax.PASSING)
