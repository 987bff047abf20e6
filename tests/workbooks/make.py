"""Makes the workbooks in this folder with LibreOffice, which also works out their stored values.

Run it with `soffice` on the path. The tests only read the results.
"""

import dataclasses
import datetime
import pathlib
import re
import subprocess
import tempfile
import zipfile
from xml.sax.saxutils import escape, quoteattr

DAY = datetime.date(2024, 1, 2)

GAME = {
    "Hero": [
        ["The hero"],
        [],
        ["Stat", "Formula", "Input", "Type", "Default", "Max", "# Notes"],
        ["Level", 4, "x", "INTEGER"],
        ["Weapon", "Dagger", "yes", "STRING"],
        ["Elite", "=TRUE()", "x", "BOOLEAN"],
        ["Luck", None, None, None, 2],
        ["STR", "=5*(B4*0.6)+10", None, None, None, None, "=1/0"],
        ["Crit %", "=$B$4*2%+E7/1E2"],
        [],
        ["Max HP", "=ROUND(B8*HeroLevel,0)", None, None, None, "=B8*10"],
        ["Total", "=SUM(B8:B11)+MAX(B8:B9,LOG10(100))"],
        ["Damage", "=VLOOKUP(B5,'Weapon list'!$B$3:$E$5,2,FALSE)*IF(B6,2,1)"],
        ["Seconds", "=VLOOKUP(B5,Arms,3,0)"],
        ["Rank", '=VLOOKUP(B4,Ranks!A:B,2)&" ""B2"", "&B5'],
        ["Written", "STR+Level"],
        ["Tier", "=IFERROR(_xlfn.IFS(B4>5,2,TRUE,1),0)"],
    ],
    "Weapon list": [
        [],
        [None, "Name", "Damage", "Seconds", "DPS", "Added", "Opens", "Sharp", "Lore", "#Check"],
        [None, "Dagger", 4, 0.5, "=C3/D3", DAY, datetime.time(9, 30), True, 'Two\nlines, "quoted"', "=NA()"],
        [None, "Épée", 6.5, 1.25, "=C4/D4", datetime.datetime(2024, 2, 29, 23, 59, 59), None, False, '=IF(C4>9,"x","")'],
        [None, "Maul", 22, 2, "=C5/D5", None, None, False, "-"],
    ],
    "Ranks": [["Level", "Title"], [1, "Novice"], [3, "Adept"], [10, "Master"]],
    "#Scratch": [["=1/0", 1], [1, 2, 3]],
    "Spare": [],
}
GAME_NAMES = {"HeroLevel": "$Hero.$B$4", "Arms": "$'Weapon list'.$B$2:.$E$5"}


@dataclasses.dataclass
class Merged:
    text: str
    across: int = 1
    down: int = 1


LAYOUTS = {
    "Reach": [
        [Merged("Name", down=2), Merged("Melee", across=2), None, Merged("Ranged", across=2)],
        [None, "Min", "Max", "Min", "Max"],
        ["Axe", 1, 2, 3, 4],
        ["Bow", 1, 2, 3, 5],
    ],
    "Prices": [["Name", Merged("Ranks", across=2)], ["Axe", 5, 8]],
    "Data": [["Name", "Health"], ["Rat", 1], ["Orc", 2], [], ["Boss", "Life"], ["Lich", 100]],
    "Hero": [["Stat", "Formula"], ["All", "=SUM(Data!B:B)"]],
}

MISTAKES = {
    "Items": [["Name", "Price"], ["Axe", "=1/0"], ["=NA()", 2], ["Bow", 3]],
    "Rolls": [["Name", "Range", "Hit"], ["Axe", DAY, "1d6"], ["Bow", DAY, DAY], ["Club", 3, "2d4"]],
    "Loose": [["Name", "Size"], ["Axe", 1, "heavy"], ["Bow", 2, "light"]],
    "Ranks": [["Level", "Title", "Pay"], [1, "Novice", 5], [3, "Adept", 7], [10, "Master", 9]],
    "Stats": [
        ["Stat", "Formula", "Input"],
        ["Level", 4, "x"],
        ["Label", "=A2"],
        ["Far", "=Ranks!A2"],
        ["Wide", "=SUM(B2:C2)"],
        ["Spread", "=ROUND(B2:B3)"],
        ["Short", "=VLOOKUP(B2,Ranks!A2:B3,2)"],
        ["Shifted", "=VLOOKUP(B2,Ranks!B2:C4,2)"],
        ["Computed", "=VLOOKUP(B2,Ranks!A2:C4,B2-2)"],
        ["Marked", "=B2+1", "x"],
        ["Unsure", 1, "maybe"],
        ["Day", DAY],
        ["Typo", "Levl+1"],
        ["Unknown", "=FACT(B2)"],
        ["Listed", "=SUM({1,2})"],
        ["Quiet", "=B3+B4"],
    ],
}

DIFFERENT = {
    "Mage": [
        ["Stat", "Formula", "Input", "Type"],
        ["Level", 5, "x"],
        ["Half", "=B2/2", None, "INTEGER"],
        ["Twice", "=B3*2"],
        ["Share", "=10/B2"],
    ],
    "Monk": [["Stat", "Formula"], ["Ki", "=VLOOKUP(1,Pay!A1:B2,2,FALSE)"]],
    "Pay": [["Rank", "Gold"], [1, "=3*10"]],
}

TAKE_RANGES = """AVERAGE AVERAGEA COUNT COUNTA MAX MAXA MEDIAN MIN MINA PRODUCT STDEV STDEVA STDEVP STDEVPA SUM
VAR VARA VARP VARPA _xlfn.STDEV.S _xlfn.STDEV.P _xlfn.VAR.S _xlfn.VAR.P _xlfn.CONCAT""".split()

RANGES = {
    "Ranges": [
        ["Stat", "Formula", "Input", "Type"],
        *([f"Number {row}", number, "x"] for row, number in enumerate([2, 3.5, 11])),
        *([f"Flag {row}", flag, "x", "BOOLEAN"] for row, flag in enumerate([True, False])),
        *([f"Of {name}", f"={name}(B2:B4)"] for name in TAKE_RANGES),
        *([f"Of {name}", f"={name}(B5:B6)"] for name in ["AND", "OR"]),
    ]
}


def cell(value):
    if isinstance(value, Merged):
        spans = f'table:number-columns-spanned="{value.across}" table:number-rows-spanned="{value.down}"'
        return cell(value.text).replace("<table:table-cell", f"<table:table-cell {spans}", 1)
    match value:
        case None:
            attributes = ""
        case bool():
            attributes = f'table:style-name="bool" office:value-type="boolean" office:boolean-value="{str(value).lower()}"'
        case int() | float():
            attributes = f'office:value-type="float" office:value="{value}"'
        case datetime.date():
            attributes = f'table:style-name="date" office:value-type="date" office:date-value="{value.isoformat()}"'
        case datetime.time():
            attributes = f'table:style-name="time" office:value-type="time" office:time-value="{value:PT%HH%MM%SS}"'
        case str() if value.startswith("="):
            attributes = f"table:formula={quoteattr('msoxl:' + value)}"
        case str():
            lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in value.split("\n"))
            return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'
    return f"<table:table-cell {attributes}/>"


def flat_document(tabs, names):
    spaces = {"office": "office", "table": "table", "text": "text", "style": "style", "number": "datastyle"}
    xml = "".join(f' xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{space}:1.0"' for key, space in spaces.items())
    xml = f'<?xml version="1.0" encoding="UTF-8"?>\n<office:document{xml} office:version="1.2"'
    xml += ' xmlns:msoxl="http://schemas.microsoft.com/office/excel/formula"'
    xml += ' office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:automatic-styles>'
    for style, kind, part in [("date", "date", "year"), ("time", "time", "hours"), ("bool", "boolean", "boolean")]:
        xml += f'<number:{kind}-style style:name="N{style}"><number:{part}/></number:{kind}-style>'
        xml += f'<style:style style:name="{style}" style:family="table-cell" style:data-style-name="N{style}"/>'
    xml += "</office:automatic-styles><office:body><office:spreadsheet>"
    xml += "<table:named-expressions>"
    for name, cells in names.items():
        xml += f'<table:named-range table:name="{name}" table:base-cell-address="$Hero.$A$1"'
        xml += f" table:cell-range-address={quoteattr(cells)}/>"
    xml += "</table:named-expressions>"
    for name, rows in tabs.items():
        rows = "".join(f"<table:table-row>{''.join(map(cell, row or [None]))}</table:table-row>" for row in rows)
        xml += f"<table:table table:name={quoteattr(name)}>{rows}</table:table>"
    return xml + "</office:spreadsheet></office:body></office:document>"


def save(name, tabs, names, extensions):
    with tempfile.TemporaryDirectory() as scratch:
        flat = pathlib.Path(scratch, f"{name}.fods")
        flat.write_text(flat_document(tabs, names), encoding="utf-8")
        for extension in extensions:
            here = pathlib.Path(__file__).parent
            subprocess.run(["soffice", "--headless", "--convert-to", extension, "--outdir", here, flat], check=True)


def forget_results(source, target):
    """Copies a workbook without the stored values of its formulas, as scripts write them."""
    here = pathlib.Path(__file__).parent
    with zipfile.ZipFile(here / source) as old, zipfile.ZipFile(here / target, "w", zipfile.ZIP_DEFLATED) as new:
        for part in old.namelist():
            new.writestr(part, re.sub(rb"</f><v>[^<]*</v>", b"</f>", old.read(part)))


if __name__ == "__main__":
    save("game", GAME, GAME_NAMES, ["xlsx", "xls", "ods"])
    save("mistakes", MISTAKES, {}, ["xlsx", "xls", "ods"])
    save("different", DIFFERENT, {}, ["xlsx"])
    save("ranges", RANGES, {}, ["xlsx", "xls", "ods"])
    save("layouts", LAYOUTS, {}, ["xlsx"])
    forget_results("different.xlsx", "uncalculated.xlsx")
