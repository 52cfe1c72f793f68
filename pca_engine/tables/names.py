"""What column names and row labels say about themselves, in English and Spanish."""

import re
import unicodedata
from collections.abc import Sequence

_ID_WORDS = {"id", "uid", "uuid", "code", "cod", "codigo", "identifier", "identificador", "zip"}
_COUNTER_WORDS = {
    *("no", "nr", "nro", "num", "numero", "number", "index", "idx", "row", "fila", "obs", "case"),
    *("caso", "sample", "muestra", "subject", "sujeto", "patient", "paciente", "respondent"),
    *("participant", "participante", "folio", "rownames", "dni"),
}
_LABEL_WORDS = {"name", "nombre", "country", "pais", "gene", "gen", "label", "etiqueta", "date"}
_YEAR_WORDS = {"year", "yr", "ano", "anio", "anyo", "annee"}
DATE_PARTS = {
    **dict.fromkeys(_YEAR_WORDS, (0, 2200)),
    **dict.fromkeys(("month", "mes", "mois"), (0, 12)),
    **dict.fromkeys(("day", "dia", "jour"), (0, 366)),
    **dict.fromkeys(("date", "fecha", "timestamp"), (10_000, 1e19)),
}
TOTAL = re.compile(r"\W*(?:(?:grand?|sub)\W?)?(?:total(?:es|s)?|suma?)\b", re.IGNORECASE)
MEAN = re.compile(r"\W*(?:mean|average|media|promedio|moyenne)\W*$", re.IGNORECASE)
NOTE = r"(?i)^\s*(?:#|(?:sources?|fuentes?|notes?|notas?)\s*:)"
UNIT = re.compile(
    r"[(\[].*[)\]]|.*[/%°ºµ²³€$].*|-+|[kcmnd]?[gmlLs]|[kMG]?(Hz|Pa|Wh?)|kcal|lbs?|oz|ft|ha"
    r"|ppm|ppb|years?|años|units?|unidad(es)?|h|min"
)
_MONTH = r"(?:jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)[a-z]*\.?"
DATE = re.compile(
    rf"\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}\b|\d{{4}}-(?:\d\d|q\d)$|\d{{1,2}}:\d\d"
    rf"|(?:\d{{1,2}}(?: de)?[-/ ])?{_MONTH}(?: de)?[-/ ]\d{{1,4}}\b",
    re.IGNORECASE,
)
_MAY_MATTER = re.compile(
    "|".join([*_ID_WORDS, *_COUNTER_WORDS, *DATE_PARTS, "[^ -~]"]), re.IGNORECASE
)


def words(name: str) -> list[str]:
    """ "SampleID", "sample_id" and "Sample id" all give the same two words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    plain = unicodedata.normalize("NFKD", spaced).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z]+|\d+", plain.lower())


def may_be_special(name: str) -> bool:
    """A quick first test, for tables with very many columns."""
    return bool(_MAY_MATTER.search(name))


def names_an_identifier(name: str) -> bool:
    parts = words(name)
    return bool(parts) and (parts[-1] in _ID_WORDS or parts[0] in {"id", "cod", "codigo"})


def names_a_counter(name: str) -> bool:
    """Weaker evidence than an identifier's name: the values must all differ too."""
    parts = words(name)
    if len(parts) == 1:
        return parts[0] in _COUNTER_WORDS and name != "NO"
    return len(parts) == 2 and (parts[1] in {"no", "nr"} or set(parts) <= _COUNTER_WORDS)


def names_the_rows(name: str) -> bool:
    return names_an_identifier(name) or names_a_counter(name) or name.lower() in _LABEL_WORDS


def date_range(name: str) -> tuple[float, float] | None:
    """The values that a part of a date with this name can take."""
    parts = words(name)
    if len(parts) == 1:
        return DATE_PARTS.get(parts[0])
    return (1800, 2200) if _YEAR_WORDS.intersection(parts) else None


def unique_names(given: Sequence[str]) -> tuple[str, ...]:
    """An empty name becomes V and its position; a repeated one gets (2), (3) and so on."""
    taken, result = set(given), []
    repeats: dict[str, int] = {}
    for position, wanted in enumerate(given, 1):
        name = base = wanted or f"V{position}"
        if base in repeats or (not wanted and base in taken):
            while name in taken:
                repeats[base] = repeats.get(base, 1) + 1
                name = f"{base} ({repeats[base]})"
        repeats.setdefault(base, 1)
        taken.add(name)
        result.append(name)
    return tuple(result)
