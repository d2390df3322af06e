"""Cards that lie loose on a scan or a photo. `finder.py` gives the steps in order."""

from dixit_cards.errors import DixitError

try:
    import cv2  # noqa: F401 - every module here needs it, so its absence is explained once
except ImportError:
    raise DixitError(
        'finding cards in a photo or scan needs OpenCV. Install it with: pip install "opencv-python-headless"'
    ) from None
