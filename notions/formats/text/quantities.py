r"""Numbers and units as siunitx and mhchem's `\pu` write them, as plain LaTeX."""

import re

from notions.formats.text.latex_source import FormulaError, Source


def _table(pairs: str) -> dict[str, str]:
    return {f"\\{name}": sign for name, sign in (pair.split("=") for pair in pairs.split())}


_PREFIXES = _table(
    "yocto=y zepto=z atto=a femto=f pico=p nano=n micro=µ mu=µ milli=m centi=c deci=d deca=da deka=da hecto=h kilo=k "
    "mega=M giga=G tera=T peta=P exa=E zetta=Z yotta=Y kibi=Ki mebi=Mi gibi=Gi"
)
_UNITS = _table(
    "metre=m meter=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol candela=cd becquerel=Bq coulomb=C farad=F "
    "gray=Gy hertz=Hz henry=H joule=J katal=kat lumen=lm lux=lx newton=N ohm=Ω Omega=Ω pascal=Pa radian=rad siemens=S "
    "sievert=Sv steradian=sr tesla=T volt=V watt=W weber=Wb degreeCelsius=°C celsius=°C degree=° arcminute=′ "
    "arcsecond=″ minute=min hour=h day=d hectare=ha litre=L liter=L tonne=t electronvolt=eV dalton=Da bar=bar bel=B "
    "decibel=dB neper=Np angstrom=Å astronomicalunit=au atomicmassunit=u percent=% %=% bit=bit byte=B um=µm us=µs "
    "ug=µg uL=µL uA=µA uF=µF kohm=kΩ Mohm=MΩ"
) | {
    f"\\{sign}": sign
    for sign in re.findall(
        r"\w+",
        "m km dm cm mm nm pm s ms ns g kg mg mol mmol A mA V mV kV W mW kW MW GW J kJ MJ eV keV MeV GeV kWh N kN "
        "Pa kPa MPa Hz kHz MHz GHz L mL l ml K F pF nF C T dB mmHg",
    )
}
_POWERS_BEFORE, _POWERS_AFTER = _table("square=2 cubic=3"), _table("squared=2 cubed=3")
_DECIMAL = r"(?:\d+(?:(?:[.,]|\{,\})\d*)?|[.,]\d+)"
_PLUS_OR_MINUS = r"(?:\+-|\\pm|±)"
_NUMBER = re.compile(
    rf"(?P<sign>[-+<>]?)(?P<value>{_DECIMAL})?(?P<digits>\(\d+\))?(?:{_PLUS_OR_MINUS}(?P<error>{_DECIMAL}))?"
    r"(?:(?:[eEdD]|(?:\*|x|\\times)10\^)\{?\+?(?P<power>-?\d+)\}?)?"
)
_LEADING_NUMBER = rf"[-+]?{_DECIMAL}(?: ?{_PLUS_OR_MINUS} ?{_DECIMAL})?(?:(?:[eE]| ?[*x] ?10\^)\{{?[-+]?\d+\}}?)?"
_SYMBOL = re.compile(r"°?[^\W\d_]+|[°%′″]")
_BETWEEN_UNITS = r"[\s.~*·]|\\[,; ]|\\cdot\b"
_SHORTEST_GROUPED = 5  # digits, as in siunitx: 1234, but 12 345


def number_latex(text: str) -> str:
    """What is not a number, such as a letter or a fraction, stays as it is."""
    if not (number := _NUMBER.fullmatch(re.sub(r"\s|\\,", "", text))):
        return text
    value = _grouped(number["value"] or "") + (number["digits"] or "")
    if number["error"]:
        value = rf"{value}\pm {_grouped(number['error'])}"
        value = f"({value})" if number["power"] else value
    power = [f"10^{{{number['power']}}}"] if number["power"] else []
    return number["sign"] + r"\times ".join(filter(None, [value, *power]))


def quantity_latex(number: str, unit: str) -> str:
    value, units = number_latex(number), unit_latex(unit)
    if r"\pm" in value and "(" not in value:
        value = f"({value})"
    is_an_angle = units in (r"\text{°}", r"\text{′}", r"\text{″}")
    return value + r"\," * bool(value and units and not is_an_angle) + units


def physical_unit_latex(text: str) -> str:
    r"""In `\pu{8.3 J K-1 mol-1}`, a power needs no caret."""
    source = Source(text.strip())
    number = source.take(_LEADING_NUMBER)
    return quantity_latex(number, re.sub(r"(?<=[a-zA-Z])-?\d+", r"^{\g<0>}", source.take("(?s).*").replace("//", "/")))


def angle_latex(text: str) -> str:
    """Degrees, minutes and seconds, split by semicolons."""
    if len(parts := text.split(";")) > 3:
        raise FormulaError(r"\ang takes degrees, minutes and seconds at most")
    return "".join(quantity_latex(part, sign) for part, sign in zip(parts, "°′″", strict=False) if part.strip())


def unit_latex(text: str) -> str:
    source, pieces = Source(text), list[str]()
    prefix, power, is_per, follows_a_unit = "", "", False, False
    while source:
        if source.take(_BETWEEN_UNITS):
            continue
        token = source.take(_SYMBOL) or source.token()
        if token == r"\per":
            is_per = True
        elif token in _PREFIXES:
            prefix += _PREFIXES[token]
        elif token in _POWERS_BEFORE or token == r"\raiseto":
            power = _POWERS_BEFORE.get(token) or source.argument(token)
        elif token in _UNITS or _SYMBOL.fullmatch(token):
            power = _power_after(source) or power
            if is_per:
                power = power[1:] if power.startswith("-") else f"-{power or 1}"
            raised = f"^{{{power}}}" if power else ""
            pieces.append(r"\," * follows_a_unit + rf"\text{{{prefix}{_UNITS.get(token, token)}}}" + raised)
            prefix, power, is_per, follows_a_unit = "", "", False, True
        else:
            pieces.append(_other(token, source))
            follows_a_unit = token not in "/({"
    if power or is_per:
        raise FormulaError(r"a unit must follow \per, \square or \cubic")
    return "".join(pieces) + (rf"\text{{{prefix}}}" if prefix else "")


def _power_after(source: Source) -> str:
    mark = source.take(r"\s*(?:\^|\\(?:squared|cubed|tothe)\b)").strip()
    return mark and (_POWERS_AFTER.get(mark) or source.take(r"-?\d+") or source.argument(mark))


def _other(token: str, source: Source) -> str:
    if token in ("_", r"\of"):
        return rf"_{{\text{{{source.argument(token)}}}}}"
    if token == "^":
        return f"^{{{source.argument(token)}}}"
    if token[1:].isalpha():
        raise FormulaError(f"the unit {token} is unknown; write its symbol, such as kg")
    return r"\text{/}" if token == "/" else token


def _grouped(decimal: str) -> str:
    whole, mark, fraction = re.split(r"(\{,\}|[.,]|$)", decimal, maxsplit=1)
    if len(whole) >= _SHORTEST_GROUPED:
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", r"\\,", whole)
    if len(fraction) >= _SHORTEST_GROUPED:
        fraction = re.sub(r"\d{3}(?=\d)", r"\g<0>\\,", fraction)
    return f"{whole or 0}{mark}{fraction}" if fraction else whole
