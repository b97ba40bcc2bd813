"""Word's equations (Office Math) as LaTeX."""

from xml.etree.ElementTree import Element

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_SHAPES = {
    "f": r"\frac{{{num}}}{{{den}}}",
    "sSup": "{{{e}}}^{{{sup}}}",
    "sSub": "{{{e}}}_{{{sub}}}",
    "sSubSup": "{{{e}}}_{{{sub}}}^{{{sup}}}",
    "sPre": "{{}}_{{{sub}}}^{{{sup}}}{{{e}}}",
    "func": r"\operatorname{{{fName}}}{e}",
    "limLow": r"\underset{{{lim}}}{{{e}}}",
    "limUpp": r"\overset{{{lim}}}{{{e}}}",
    "bar": r"\overline{{{e}}}",
}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0305": "overline", "\u0307": "dot", "\u20d7": "vec"}
_ESCAPES = str.maketrans({sign: f"\\{sign}" for sign in "{}%#$_"} | {"\\": r"\backslash ", "&": ""})


def latex(node: Element) -> str:
    name = node.tag.removeprefix(MATH)
    if name == "t":
        return (node.text or "").translate(_ESCAPES)
    inner = [(child.tag.removeprefix(MATH), latex(child)) for child in node if not child.tag.endswith("Pr")]
    parts = dict.fromkeys(("num", "den", "e", "sub", "sup", "deg", "fName", "lim"), "") | dict(inner)
    each = [text for _, text in inner]

    def setting(key: str, usual: str) -> str:
        found = node.find(f"{MATH}{name}Pr/{MATH}{key}")
        return usual if found is None else found.get(f"{MATH}val", usual).translate(_ESCAPES)

    match name:
        case "rad":
            return r"\sqrt" + (f"[{parts['deg']}]" if parts["deg"] else "") + f"{{{parts['e']}}}"
        case "d":
            within = setting("sepChr", "|").join(each)
            return rf"\left{setting('begChr', '(') or '.'} {within}\right{setting('endChr', ')') or '.'}"
        case "nary":
            return f"{setting('chr', '∫')}_{{{parts['sub']}}}^{{{parts['sup']}}}{parts['e']}"
        case "acc":
            return "\\" + _ACCENTS.get(setting("chr", ""), "hat") + f"{{{parts['e']}}}"
        case "f" if setting("type", "") == "noBar":
            return rf"\begin{{matrix}}{parts['num']}\\{parts['den']}\end{{matrix}}"
        case "m" | "eqArr":
            return r"\begin{matrix}" + r"\\".join(each) + r"\end{matrix}"
        case "mr":
            return "&".join(each)
    return _SHAPES[name].format(**parts) if name in _SHAPES else "".join(each)
