"""`import --review`: the cuts of an import on a page, until a person stores them or cancels.

All the work is held here, so a reload loses none. The page says what the person did, and draws the answer.
"""

import threading
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from PIL import Image
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from dixit_cards import limits
from dixit_cards.cutting.cuts import COPY, Cut
from dixit_cards.cutting.cutter import PicturePage, open_file
from dixit_cards.cutting.found import Why
from dixit_cards.editor.corrections import Draft, Grid, copied, moved, with_back, with_corner, with_taken
from dixit_cards.editor.server import Site, picture_response
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Point, Size
from dixit_cards.importer.pipeline import Request, import_set
from dixit_cards.importer.plan import Plan
from dixit_cards.importer.report import Report
from dixit_cards.library.store import Library
from dixit_cards.pictures.decoding import as_jpeg, opened
from dixit_cards.pictures.formats import PictureError
from dixit_cards.pictures.preparation import prepare
from dixit_cards.text import counted, listed
from dixit_cards.web.server import json_body
from dixit_cards.workers import in_parallel

_PAGE_SIDES_PX = {"small": 240, "large": 3000}  # the large picture also fills the magnifier
_CARD_SIDE_PX = 480
_JPEG_QUALITY = 88
_CUTTING_SECONDS = 0.4  # after which the page is shown the cards so far

Json = dict[str, Any]


@dataclass(frozen=True)
class _Card:
    """What a cut gives: the checksum of the picture that would be stored, or why there is none."""

    sha256: str = ""
    fault: str = ""


class _Question(DixitError):
    """The import goes on only if the person says so."""


def _point(sent: Any) -> Point:
    x, y = sent
    return float(x), float(y)


class Review:
    def __init__(self, library: Library, request: Request, plan: Plan, scratch: Path) -> None:
        self._library, self._request, self._plan, self._scratch = library, request, plan, scratch
        self._history = [list(map(Draft.of, plan.pages))]
        self._revision, self._views = 0, count()
        self._stamps = self._file_stamps()
        self._given_back = prepare("back", request.back, scratch, is_back=True).picture.sha256 if request.back else ""
        self._cards: dict[tuple[int, Cut], _Card] = {}  # by the page's place in the plan
        self._card_pictures: dict[str, bytes] = {}
        self._sizes: dict[int, Size] = {}
        self._report: Report | None = None
        self._is_over = False
        self._changing = threading.Lock()
        self._reading = threading.Lock()  # PDFium serves one thread at a time. Taken after `_changing`, never before
        posts = {"change": self._change, "try": self._try, "cut": self._cut, "import": self._store, "cancel": self._end}
        routes = [
            Route("/state", lambda request: JSONResponse(self._view())),
            Route("/page/{page:int}/{side}", self._page_picture),
            Route("/card/{sha256}", self._card_picture),
            *(Route(f"/{name}", _endpoint(work), methods=["POST"]) for name, work in posts.items()),
        ]
        self.site = Site("review.html", routes)

    def run(self, port: int | None, opens_browser: bool, tell: Callable[[str], None]) -> Report:
        self.site.serve(port, opens_browser, tell)
        with self._changing, self._reading:  # Ctrl-C may have come while the cards were being stored
            self._is_over = True
        if self._report is None:
            raise DixitError("the review was cancelled, so nothing was imported.")
        return self._report

    # What the page shows

    def _view(self) -> Json:
        serial, revision, drafts = next(self._views), self._revision, self._history[-1]  # a change is stored first
        labels, pages = self._labels(drafts), []
        causes: dict[str, list[str]] = {}
        for doubt in self._plan.doubts:
            for name in {page.name for page in doubt.pages}:
                causes.setdefault(name, []).append(f"{doubt.cause}.")
        missed = {one.name for one in self._plan.skipped if one.why in (Why.NO_CARD, Why.LEFT_OUT)}
        for place, draft in enumerate(drafts):
            doubts, left_out = causes.get(draft.name, []), self._plan.pages[place].left_out
            are_copies = left_out and all(one.label == COPY for one in left_out)
            if not doubts and draft.name in missed and not are_copies:
                doubts = ["A card may have been missed here." if self._plan.pages[place].cuts else "No card was found."]
            cuts = [
                self._cut_view(place, cut, labels.get((place, at), "left out")) for at, cut in enumerate(draft.cuts)
            ]
            pages.append(
                {
                    "name": draft.name,
                    "number": draft.number,
                    "doubts": doubts,
                    "warnings": self._warnings(draft.source),
                    "taken": draft.is_taken,
                    "cuts": cuts,
                    "spare": [{"corners": one.cut.corners, "label": one.label} for one in draft.left_out],
                    "grid": draft.grid and _grid_view(draft.grid),
                }
            )
        has_back = self._request.back or "back" in labels.values()
        cards = counted(sum(label.isdecimal() for label in labels.values()), "card")
        return {
            "serial": serial,
            "revision": revision,
            "pages": pages,
            "order": sorted(
                range(len(pages)), key=lambda at: (pages[at]["name"] not in causes, not pages[at]["doubts"])
            ),
            "summary": f"{cards} and a back" if has_back else f"{cards}, no back",
            "waiting": any(self._uncut(place, draft) for place, draft in enumerate(drafts)),
            "can_undo": len(self._history) > 1,
            "is_scan": self._request.cutting.scan,
        }

    def _warnings(self, source: str) -> list[str]:
        """One about a file begins with its name. The rest are about the whole import."""
        sources = tuple(self._plan.files)
        return [one for one in self._plan.warnings if one.startswith(source) or not one.startswith(sources)]

    def _cut_view(self, place: int, cut: Cut, label: str) -> Json:
        card = self._cards.get((place, cut.as_card), _Card())
        picture = card.sha256 and f"card/{card.sha256}"
        role = "back" if label == "back" else "card" if label.isdecimal() else "unused"
        return {
            "corners": cut.corners,
            "back": cut.back,
            "label": card.fault or label,
            "role": role,
            "picture": picture,
        }

    def _labels(self, drafts: list[Draft]) -> dict[tuple[int, int], str]:
        """By page and cut. As import does, it takes the first back, and each picture once."""
        cuts = [
            (place, at, cut) for place, one in enumerate(drafts) for at, cut in enumerate(one.cuts) if one.takes(cut)
        ]
        labels, seen, numbers = {}, {self._given_back}, count(1)
        has_back = bool(self._given_back)
        for place, at, cut in sorted(cuts, key=lambda item: not item[2].back):
            card = self._cards.get((place, cut.as_card), _Card())
            if card.fault:
                labels[place, at] = "damaged"
            elif cut.back and has_back:
                labels[place, at] = "another back"
                continue
            elif cut.back:
                labels[place, at], has_back = "back", True
            else:
                labels[place, at] = COPY if card.sha256 and card.sha256 in seen else str(next(numbers))
            seen.add(card.sha256)
        return labels

    # Pictures

    def _glance(self, place: int, side_px: int) -> Image.Image:
        page = self._plan.pages[place]
        with self._reading, open_file(self._plan.files[page.source]) as file, file.page(page.number) as open_page:
            image = open_page.glance(side_px)
        self._sizes[place] = max(Size(*image.size), self._sizes.get(place, Size(0, 0)))
        return image

    def _size(self, place: int) -> Size:
        """Only its proportions count."""
        return self._sizes.get(place) or Size(*self._glance(place, _PAGE_SIDES_PX["large"]).size)

    def _page_picture(self, request: HttpRequest) -> Response:
        place, side_px = request.path_params["page"], _PAGE_SIDES_PX.get(request.path_params["side"])
        if place >= len(self._plan.pages) or not side_px:
            raise HTTPException(404)
        return picture_response(as_jpeg(self._glance(place, side_px), _JPEG_QUALITY))

    def _card_picture(self, request: HttpRequest) -> Response:
        if not (content := self._card_pictures.get(request.path_params["sha256"])):
            raise HTTPException(404)
        return picture_response(content)

    def _uncut(self, place: int, draft: Draft) -> list[Cut]:
        return [cut.as_card for cut in draft.page.cuts if (place, cut.as_card) not in self._cards]

    def _cut(self, body: Json) -> Json:
        """Cut some more cards, as import will, beginning with the page that is shown."""
        deadline = time.monotonic() + _CUTTING_SECONDS
        for place in (body["page"], *range(len(self._plan.pages))):
            with self._reading:
                draft = self._history[-1][place]
                if not self._is_over and (cuts := self._uncut(place, draft)):
                    cards = self._cards_of(draft, cuts)
                    self._cards.update(((place, cut), card) for cut, card in zip(cuts, cards, strict=True))
            if time.monotonic() > deadline:
                break
        return self._view()

    def _cards_of(self, draft: Draft, cuts: list[Cut]) -> list[_Card]:
        def card_of(path: Path) -> _Card:
            picture = prepare(draft.name, path, self._scratch).picture
            with opened(picture.path) as image:
                self._card_pictures[picture.sha256] = as_jpeg(PicturePage(image).glance(_CARD_SIDE_PX), _JPEG_QUALITY)
            picture.path.unlink()
            return _Card(picture.sha256)

        try:
            paths = self._plan.cutter.pictures(self._plan.files[draft.source], [(draft.number, cut) for cut in cuts])
            return list(in_parallel(card_of, paths))
        except PictureError as error:
            return [_Card(fault=str(error))] * len(cuts)

    # Changes

    def _check_is_current(self, body: Json) -> None:
        if self._is_over:
            raise DixitError("this review has ended.")
        if body["revision"] != self._revision:
            raise DixitError("the cuts were changed in another tab. This is how they are now.")

    def _try(self, body: Json) -> Json:
        """The outlines that a change would give, while the person still drags."""
        draft = self._changed(body)[body["page"]]
        return {"outlines": [cut.corners for cut in draft.cuts]}

    def _change(self, body: Json) -> Json:
        with self._changing:
            self._check_is_current(body)
            if body["do"] == "undo":
                self._history = self._history[:-1] or self._history
            elif (drafts := self._changed(body)) != self._history[-1]:
                self._history.append(drafts)
            self._revision += 1
            return self._view()

    def _changed(self, body: Json) -> list[Draft]:
        drafts, place = self._history[-1], body["page"]
        match body["do"]:
            case "back":
                return with_back(drafts, place, body["cut"])
            case "copy":
                return copied(drafts, place, body["which"])
            case "take":
                return with_taken(drafts, place, body.get("which"), bool(body["taken"]))
        changed = list(drafts)
        changed[place] = self._changed_page(place, drafts[place], body)
        return changed

    def _changed_page(self, place: int, draft: Draft, body: Json) -> Draft:
        grid = draft.grid or Grid.over(draft.cuts)
        match body["do"]:
            case "corner":
                cut = with_corner(draft.cuts[body["cut"]], body["corner"], _point(body["to"]), body["level"])
                return draft.with_cut(body["cut"], cut, self._plan.pages[place].cuts, self._size(place))
            case "move":
                right, down = _point(body["by"])
                cuts = (moved(cut, right, down) if at in body["cuts"] else cut for at, cut in enumerate(draft.cuts))
                return replace(draft, cuts=tuple(cuts))
            case "add":
                return (
                    draft.drawn(_point(body["from"]), _point(body["to"])) if "to" in body else draft.with_another_cut()
                )
            case "spare":
                return draft.with_new_cut(draft.left_out[body["spare"]].cut.as_card)
            case "delete":
                return draft.without(body["cuts"])
            case "turn":
                return draft.turned(body["cuts"])
            case "find":
                return self._with_found_cards(draft)
            case "grid" if "columns" in body:
                grid = Grid(grid.frame, int(body["columns"]), int(body["rows"]), _point(body["gaps"]))
            case "frame":
                grid = replace(grid, frame=with_corner(grid.frame, body["corner"], _point(body["to"]), body["level"]))
            case "gap":
                grid = grid.with_first_card_to(_point(body["to"]))
            case other if other != "grid":
                raise ValueError(other)
        return draft.with_grid(grid, self._size(place))

    def _with_found_cards(self, draft: Draft) -> Draft:
        from dixit_cards.cutting.photos.finder import propose  # loads OpenCV

        with self._reading, open_file(self._plan.files[draft.source]) as file, file.page(draft.number) as open_page:
            (found,) = propose(draft.page, open_page.image(), self._request.crop).pages
        if not found.cuts:
            raise DixitError("no loose card was found on this page. Draw the cuts, or lay a grid.")
        return replace(draft, cuts=found.cuts, left_out=found.left_out, is_taken=True)

    # The end

    def _file_stamps(self) -> dict[str, float]:
        return {source: file.path.stat().st_mtime for source, file in self._plan.files.items() if file.path.exists()}

    def _store(self, body: Json) -> Json:
        """A refusal leaves the review open, so no work is lost. `agreed` holds the questions that were answered."""

        def ask(question: str) -> None:
            if question not in body.get("agreed", ()) and not self._request.takes_guess:
                raise _Question(question)

        with self._changing, self._reading:
            self._check_is_current(body)
            pages = [draft.page for draft in self._history[-1]]
            if not any(page.cuts for page in pages):
                raise DixitError("there is no card to import yet. Draw a cut, lay a grid, or take a page in.")
            request = replace(self._request, cuts=pages, cutting=replace(self._request.cutting, back_is=None))
            try:
                if changed := [source for source, now in self._file_stamps().items() if now != self._stamps[source]]:
                    ask(f"Changed since the review began: {listed(changed, most=3)}. The cards may not be as shown.")
                self._report = import_set(self._library, request, lambda report: ask(f"Careful: {report.loss}."))
            except _Question as question:
                return {"question": str(question)}
            self._is_over = True
        self.site.stop()
        card_set = self._report.card_set
        return {"message": f"{card_set.name} now has {counted(card_set.pictured, 'card')}."}

    def _end(self, body: Json) -> Json:
        with self._changing:
            self._is_over = True
        self.site.stop()
        return {"message": "Cancelled. Nothing was stored."}


def _grid_view(grid: Grid) -> Json:
    return {
        "corners": grid.frame.corners,
        "first_card": grid.cells()[0].corners[2],
        "columns": grid.columns,
        "rows": grid.rows,
        "gaps": grid.gaps,
    }


def _endpoint(work: Callable[[Json], Json]) -> Callable[[HttpRequest], Awaitable[Response]]:
    async def answer(request: HttpRequest) -> Response:
        body = await json_body(request, limits.EDIT_REQUEST_BYTES)
        try:
            return JSONResponse(await run_in_threadpool(work, body))
        except (LookupError, TypeError, ValueError, ArithmeticError) as error:
            raise HTTPException(400, f"That could not be done ({error!r}). Reload the page.") from error

    return answer
