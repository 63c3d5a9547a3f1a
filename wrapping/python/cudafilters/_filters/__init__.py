"""The public filter functions, by topic. A function that its module lists in `__all__` becomes a name of the package.

Each has the options and defaults of its command; a test compares them with the table of filters.
"""

# ruff: noqa: F403
from .._options import Common as Common
from .._options import Options as Options
from .arithmetic import *
from .arithmetic import abs as abs
from .bias import *
from .chains import *
from .derivatives import *
from .labels import *
from .morphology import *
from .morphology import open as open
from .neighborhoods import *
from .pointwise import *
from .reconstruction import *
from .registration import *
from .resampling import *
from .segmentation import *
from .smoothing import *
from .tables import *
