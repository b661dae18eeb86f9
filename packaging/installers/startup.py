"""Runs in the frozen program, before Nosce."""

import os
import sys

# The loader has read this already. Left as it is, the file manager or browser that Nosce opens
# would load the bundle's libraries. Workers set it up again for themselves.
if sys.platform == "linux":
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original
    # The desktop's own file dialogs, which list USB sticks. Qt falls back to its own.
    os.environ["QT_QPA_PLATFORMTHEME"] = "xdgdesktopportal"

os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
