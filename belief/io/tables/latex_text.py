"""Any text as LaTeX source that prints it, and that pdflatex compiles in its default fonts."""

from __future__ import annotations

import unicodedata
from functools import cache

UNKNOWN_CHARACTER = r"\unicodeglyph"
UNKNOWN_CHARACTER_DEFINITION = (
    r"\providecommand{\unicodeglyph}[2]"
    r'{\ifdefined\Umathchar\iffontchar\font"#1 #2\else[U+#1]\fi\else[U+#1]\fi\allowbreak}'
)
"""The character itself where the engine and the font have it, and else its code point."""


def _commands(pairs: str, form: str) -> dict[str, str]:
    return {pair[0]: form % pair[1:] for pair in pairs.split()}


_MATH = (
    "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa "
    "λlambda μmu µmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega "
    "∅emptyset ∞infty ≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ∝propto ∪cup ∩cap ⊂subset ⊃supset "
    "⊆subseteq ⊇supseteq ∈in ∉notin ∖setminus ∧wedge ∨vee ¬neg ∀forall ∃exists ±pm ×times ÷div "
    "·cdot ⊕oplus ⊗otimes →rightarrow ←leftarrow ↔leftrightarrow ⇒Rightarrow ↑uparrow ↓downarrow "
    "√surd ∂partial ∑Sigma ∏Pi ⊤top ⊥bot ≻succ ≺prec ℓell •bullet ♠spadesuit ♣clubsuit "
    "♥heartsuit ♦diamondsuit"
)
_TEXT = (
    "\\textbackslash ~textasciitilde ^textasciicircum <textless >textgreater |textbar "
    "`textasciigrave ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi …ldots –textendash —textemdash "
    "‘textquoteleft ’textquoteright “textquotedblleft ”textquotedblright ¡textexclamdown "
    "¿textquestiondown £pounds €texteuro ¥textyen §S ©copyright °textdegree †dag"
)
_T1_ONLY = (
    'ðdh ÐDH þth ÞTH đdj ĐDJ ŋng ŊNG "textquotedbl «guillemotleft »guillemotright „quotedblbase'
)
_CHARACTERS = {
    **{char: "\\" + char for char in "#$%&_{}"},
    **{char: "{" + char + "}" for char in "[]*"},  # a rule or a line break would take them
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **_commands(_MATH, r"$\%s$"),
    **_commands(_TEXT, r"\%s{}"),
    **_commands(_T1_ONLY, r"{\fontencoding{T1}\selectfont\%s}"),
    "−": "$-$",
    "\N{NO-BREAK SPACE}": "~",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0331",
        "`'^~=u.\"rHvdccb",
        strict=True,
    )
)
_MATH_ACCENTS = {"\u0301": "acute", "\u0304": "bar", "\u0308": "ddot"}
_OGONEK = "\u0328"
_SCRIPTS = {"<super>": r"\textsuperscript{%s}", "<sub>": r"\textsubscript{%s}"}


def escape_latex(text: str) -> str:
    """LaTeX for one line of text."""
    escaped = "".join(map(_character, unicodedata.normalize("NFC", text)))
    for ligature in ("--", "--", "''", "''", ",,"):  # twice, for runs of three or more
        escaped = escaped.replace(ligature, "{}".join(ligature))
    return escaped


@cache
def _character(char: str) -> str:
    if char in _CHARACTERS or char.isascii():
        return _CHARACTERS.get(char, char)
    base, *marks = list(unicodedata.normalize("NFD", char))
    if marks and _CHARACTERS.get(base, "").startswith("$") and set(marks) <= set(_MATH_ACCENTS):
        text = _CHARACTERS[base].strip("$")
        for mark in marks:
            text = rf"\{_MATH_ACCENTS[mark]}{{{text}}}"
        return f"${text}$"
    known = base.isascii() or base in _CHARACTERS
    if marks and known and all(mark in _ACCENTS or mark == _OGONEK for mark in marks):
        text = r"\i" if base == "i" and unicodedata.combining(marks[0]) == 230 else _character(base)
        for mark in marks:
            if mark == _OGONEK:
                text = rf"{{\fontencoding{{T1}}\selectfont\k{{{text}}}}}"
            else:
                text = rf"\{_ACCENTS[mark]}{{{text}}}"
        return text
    script = _SCRIPTS.get(unicodedata.decomposition(char).partition(" ")[0])
    if script:
        return script % escape_latex(unicodedata.normalize("NFKC", char))
    return rf"{UNKNOWN_CHARACTER}{{{ord(char):04X}}}{{{char}}}"
