"""A reservoir from a few objects. They become keywords, which are checked and run like those of any deck."""

from __future__ import annotations

import datetime
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._core import InputError
from .._types import PathLike
from ._deck import Addition, Deck, Instruction
from ._fluids import AnyFluid, Equilibrium, Mixture, StoredGas
from ._grids import AnyGrid, Aquifer, Rock, SurroundingRock, cell_array
from ._text import addition_text, record
from ._wells import Injector, Producer, Well

SECTIONS = ("RUNSPEC", "GRID", "EDIT", "PROPS", "REGIONS", "SOLUTION", "SUMMARY", "SCHEDULE")
MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")


class Model(Deck):
    """A reservoir, in metric units (m, bar, m³/day, cP, kg/m³) or in field units.

    `days` are the report times, and `schedule` has the wells and instructions of later days.
    `summary` names more vectors, such as "WWCT". `keywords` adds a deck's
    text to sections, as in `{"GRID": "MINPV\\n10 /"}`; that of SCHEDULE follows the wells.
    """

    def __init__(
        self,
        grid: AnyGrid,
        rock: Rock,
        fluid: AnyFluid,
        initial: Equilibrium,
        wells: Sequence[Producer | Injector],
        *,
        days: ArrayLike,
        schedule: Mapping[float, Sequence[Producer | Injector | Instruction]] | None = None,
        boundaries: Sequence[Aquifer | SurroundingRock] = (),
        units: Literal["metric", "field"] = "metric",
        start: datetime.date = datetime.date(2000, 1, 1),
        summary: Sequence[str] = (),
        keywords: Mapping[str, str] | None = None,
    ) -> None:
        steps = np.diff(np.atleast_1d(np.asarray(days, float)), prepend=0)
        if steps.size == 0 or not all(0 < step < math.inf for step in steps):
            raise InputError("days are the report times: positive and rising")
        top = grid.least_depth()
        super().__init__(None)
        self._additions = [
            Addition("RUNSPEC", "grid.shape", record("DIMENS", *grid.shape)),
            Addition("RUNSPEC", "fluid", fluid.switches() + "THERMAL\n" * rock.is_thermal),
            Addition("RUNSPEC", "units", f"{units.upper()}\n"),
            Addition("RUNSPEC", "start", record("START", start.day, MONTHS[start.month - 1], start.year)),
            *grid.additions(),
            Addition("PROPS", "fluid", fluid.text(initial.pressure)),
            *rock.additions(grid.shape, initial.pressure),
            Addition("SOLUTION", "initial", initial.text(top, fluid)),
            Addition("SOLUTION", "initial.temperature", initial.temperature_text(top)),
            Addition("SOLUTION", "days", "RPTRST\nBASIC=2 /\n"),
            Addition(
                "SUMMARY", "summary", "".join(f"{name}\n" + "/\n" * (name[0] in "WGR") for name in summary)
            ),
            *(
                Addition("SCHEDULE", f"wells[{k}]", well.text(grid.shape, fluid))
                for k, well in enumerate(wells)
            ),
        ]
        self._add_regions(grid, rock, fluid)
        if isinstance(fluid, Mixture) and rock.is_thermal:
            self._additions.append(Addition("PROPS", "fluid", fluid.heat_text()))
        for number, boundary in enumerate(boundaries, 1):
            self._additions += boundary.additions(number, grid.shape, top)
        for day, entries in (schedule or {}).items():
            for entry in entries:
                self.schedule.add(day, entry.text(grid.shape, fluid) if isinstance(entry, Well) else entry)
        for section, text in (keywords or {}).items():
            if section.upper() not in SECTIONS:
                raise InputError(f'there is no section "{section}"; there are: {", ".join(SECTIONS)}')
            self._additions.append(
                Addition(section.upper(), f'keywords["{section}"]', text + "\n", has_lines=True)
            )
        self._additions.append(Addition("SCHEDULE", "days", record("TSTEP", *steps)))

    def write(self, file: PathLike) -> Path:
        """Write the deck, with all changes to it, for the command or another simulator."""
        additions, changes = list(self._additions), self._changes()
        given = ["PRESSURE", "SWAT"] + [
            n
            for n, phase in (("SGAS", "GAS"), ("RS", "DISGAS"), ("RSW", "DISGASW"), ("RVW", "VAPWAT"))
            if self._has(phase)
        ]
        if changes.keys() & set(given):  # The arrays take the place of the equilibrium.
            additions = [addition for addition in additions if addition.origin != "initial"]
            changes |= {name: _core.deck_array(self, name) for name in given}
        for name, values in changes.items():
            section = _core.home_of_array(name)
            additions += [Addition(section, name, "ENDBOX\n"), Addition(section, name, name, values)]
        texts = {name: "".join(addition_text(a) for a in additions if a.section == name) for name in SECTIONS}
        if self.schedule.entries:
            texts["SCHEDULE"] = _core.schedule_text(self)
        Path(file).write_text(
            "".join(f"{name}\n{text}\n" for name, text in texts.items() if text), encoding="utf-8"
        )
        return Path(file)

    def _add_regions(self, grid: AnyGrid, rock: Rock, fluid: AnyFluid) -> None:
        numbers = 1 + np.asarray(0 if rock.kind is None else rock.kind)
        if rock.kind is not None:
            self._additions.append(cell_array("SATNUM", "rock.kind", numbers, grid.shape, "REGIONS"))
        if isinstance(fluid, StoredGas) and fluid.imbibition is not None:
            self._additions.append(
                cell_array("IMBNUM", "rock.kind", numbers + len(fluid.curves), grid.shape, "REGIONS")
            )

    def _has(self, switch: str) -> bool:
        return any(switch in a.text.split() for a in self._additions if a.section == "RUNSPEC")
