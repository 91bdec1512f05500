"""The words that headers use for each kind of column."""

import re
from collections.abc import Hashable
from functools import lru_cache

from ordviz.data import labels as lb
from ordviz.data.sampling import COUNT_NAMES

_ENGLISH_WEIGHT = r"\w*(weight|wgt)\w*|wt\w*|\w*wt|w"
# English, then German, French, Spanish and Portuguese.
_WORDS = {
    "answer": r"rat(e|ing)|score|stars|answer|response|grade|nps|outcome|recommend|likert|"
    r"(satisf|agree|happ|severit)\w*|antwort|bewertung|\w*zufrieden\w*|réponse|respuesta|resposta",
    "group": r"group|team|department|dept|division|unit|office|branch|shop|store|site|location|"
    r"city|country|region|school|class|cohort|arm|treatment|condition|dose|segment|category|"
    r"variant|version|type|gruppe|abteilung|standort|land|klasse|groupe|[eé]quipe|département|"
    r"pays|région|grupo|equipo|departamento|país|región|região",
    "trait": r"gender|sex|male|female|age|old|education|degree|income|race|ethnicity|marital|role|"
    r"tenure|children|year|month|wave|geschlecht|alter(sgruppe)?|jahr|sexe|âge|sexo|g[eéê]nero|"
    r"edad|idade",
    "weight": _ENGLISH_WEIGHT,
    "weight in any language": rf"{_ENGLISH_WEIGHT}|\w*gewicht\w*|poids|peso|pond[eé]ra\w+",
    "person": r"id|name|e?mail|person|respondent|participant|subject|patient",
    "count": f"{COUNT_NAMES}|total|num|number",
    # What survey tools and samplers record about a response.
    "record": r"(respondent|response|collector|user)?id|timestamp|time|(start|end|submit)?date|"
    r"e?mail|ip|ipaddress|status|progress|finished|duration|(last)?page|(start|user)?language|"
    r"seed|distributionchannel|consent|stratum|strata|psu|seite|sprache",
}
_FILLERS = re.compile(
    r"what|which|how|is|are|do|you|your|in|of|work|highest|level|band|range|group|code|name|id|no|"
    r"number|start|end|last|letzte|completion|respondent|response|collector|user|participant|\d+"
)


@lru_cache(maxsize=4096)
def _words(header: str) -> tuple[tuple[str, frozenset[str]], ...]:
    """Each word of a header, with the kinds of column for which it is usual."""
    return tuple((word, _kinds(word)) for word in re.findall(r"[^\W_]+", lb.key(header)))


@lru_cache(maxsize=4096)
def _kinds(word: str) -> frozenset[str]:
    return frozenset(kind for kind, usual in _WORDS.items() if re.fullmatch(usual, word))


def mentions(header: Hashable, kind: str, most_words: int = 100) -> bool:
    """Whether a header has a word that is usual for a kind of column."""
    words = _words(str(header))
    return len(words) <= most_words and any(kind in kinds for _, kinds in words)


def names_plainly(header: Hashable, kind: str) -> bool:
    """Whether a header says that and no more.

    Examples
    --------
    >>> [names_plainly(x, "group") for x in ("Which team are you in?", "team_id", "Team spirit")]
    [True, True, False]
    """
    others = (word for word, kinds in _words(str(header)) if kind not in kinds)
    return mentions(header, kind) and all(map(_FILLERS.fullmatch, others))
