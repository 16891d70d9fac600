"""The keys of a BrowserGym observation that describe the browser."""

import io
from typing import Any

import numpy as np
from PIL import Image

from ..observation import DomNode, Observation
from .axtree import axtree_object, focused_bid
from .dom import dom_object
from .marks import extra_element_properties


class Page:
    """One episode's. As in the tree, a page that cannot answer is shown as it was last seen."""

    def __init__(self) -> None:
        self.size = (1280, 720)
        self._url = ""
        self._dom: list[DomNode] = []

    def keys(self, seen: Observation) -> dict[str, Any]:
        if seen.dom_nodes or seen.url != self._url:
            self._url, self._dom = seen.url, seen.dom_nodes
        properties = extra_element_properties(seen.nodes, self._dom)
        active = next((index for index, tab in enumerate(seen.tabs) if tab.active), 0)
        return {
            "url": seen.url,
            "open_pages_urls": tuple(tab.url for tab in seen.tabs),
            "open_pages_titles": tuple(tab.title for tab in seen.tabs),
            "active_page_index": np.array([active], np.int64),
            "screenshot": np.array(self._image(seen.screenshot)),
            "dom_object": dom_object(self._dom, properties),
            "axtree_object": axtree_object(seen.nodes, self._dom),
            "extra_element_properties": properties,
            "focused_element_bid": focused_bid(seen.nodes),
        }

    def password_bids(self) -> set[str]:
        return {str(node.id) for node in self._dom if node.secret}

    def _image(self, png: bytes) -> Image.Image:
        if not png:
            return Image.new("RGB", self.size, "white")
        image = Image.open(io.BytesIO(png)).convert("RGB")
        self.size = image.size
        return image
