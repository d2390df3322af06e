"""Cards that lie loose on a scan or a photo. `finder.py` gives the steps in order.

A threshold that was "chosen by eye" follows from no law. It was adjusted on the composed photos of the bench topic
`photos` and of the tests, so run those after changing it.
"""

from dixit_cards.errors import DixitError
from dixit_cards.text import how_to_install

try:
    import cv2  # noqa: F401 - every module here needs it, so its absence is explained once
except ImportError:
    raise DixitError(f"finding cards in a photo or scan needs OpenCV. {how_to_install('scan')}") from None
