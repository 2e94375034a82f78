"""The GIF: the boundary after each update of a trace."""

import io
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from bakeoff.core.contract.errors import InputError
from bakeoff.core.results.document import DataSummary, Document, Points, Region, TraceEntry
from bakeoff.plugins.reports import filming
from bakeoff.plugins.reports.figures import regions
from bakeoff.plugins.reports.figures.chart import Chart, sheet
from bakeoff.plugins.reports.figures.style import house_style
from bakeoff.plugins.reports.notation import number
from bakeoff.plugins.reports.outline.models import traces_of
from bakeoff.plugins.reports.section import sections

MOST_FRAMES = 60
FILM_MS, SLOWEST_FRAME_MS, LAST_FRAME_MS = 9000, 700, 2500


def render(document: Document) -> bytes:
    traced = [
        (section.data, *each)
        for section in sections(document)
        for each in traces_of(section).items()
    ]
    if not traced:
        raise InputError(filming.NO_TRACE)
    data, learner, trace = traced[0]
    filming.check_data(data)
    with house_style():
        frames = _frames(data, data.plane, learner, trace) if data.plane else []
    if not frames:
        raise InputError(f"a GIF shows updates, and {learner} made none that can be drawn")
    pause = min(SLOWEST_FRAME_MS, FILM_MS // len(frames))
    pauses = [pause] * (len(frames) - 1) + [LAST_FRAME_MS]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    return file.getvalue()


def _frames(
    data: DataSummary, plane: Points, learner: str, trace: list[TraceEntry]
) -> list[Image.Image]:
    chart = Chart(
        "boundary",
        f"{data.name}: {learner}",
        [lambda axes: regions.draw_points(plane, axes)],
        (6.4, 4.4),
        regions.class_legend(data),
    )
    figure = sheet([chart])
    canvas: Any = FigureCanvasAgg(figure)  # its methods have no annotations
    (axes,) = figure.axes
    (line,) = axes.plot([], [], color="black")
    (ring,) = axes.plot([], [], "o", color="black", fillstyle="none", markersize=15)
    shading = regions.draw_region(Region(lines=[[0, 0, 0]]), plane, axes)
    title = axes.set_title("two\nlines")
    # The axes are drawn once; each frame repaints only what lies inside them, and the title.
    moving = [shading, *axes.lines, title]
    for artist in moving:
        artist.set_animated(True)
    canvas.draw()
    still = canvas.copy_from_bbox(figure.bbox)

    frames = []
    for place in np.linspace(0, len(trace) - 1, min(len(trace), MOST_FRAMES)).round().astype(int):
        entry = trace[place]
        weights = [weight for weight in (entry.bias, *entry.weights) if weight is not None]
        if len(weights) != 3:
            continue
        shading.set_data(regions.tints(Region(lines=[weights]), plane))
        line.set_data(*regions.boundary(weights, plane))
        if len(plane.x) == data.rows:  # else the points are a sample, which may lack the row
            ring.set_data(plane.x[entry.row - 1 : entry.row], plane.y[entry.row - 1 : entry.row])
        # An early boundary often lies off the picture, and then only the numbers move.
        bias, per_x, per_y = (number(weight, 4) for weight in weights)
        title.set_text(
            f"update {place + 1:,} of {len(trace):,}: epoch {entry.epoch}, row {entry.row}\n"
            f"bias {bias}, weights {per_x} and {per_y}"
        )
        canvas.restore_region(still)
        for artist in moving:
            axes.draw_artist(artist)
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        frames.append(picture.quantize(method=Image.Quantize.FASTOCTREE))
    return frames
