"""weaken_unique_symbols.py LIBRARY: lets a copy of libstdc++ or ITKCommon live beside another in one process.

The loader merges unique symbols across all libraries, whatever their names. Those of libstdc++ hold the numbers of its
locale facets, which differ between versions, so the second copy would call the wrong facet to print a number.
ITK's hold its singletons. No linker's tool changes the binding of a dynamic symbol.
"""

import struct
import sys
from pathlib import Path

SHT_DYNSYM, STB_WEAK, STB_GNU_UNIQUE = 11, 2, 10

library = Path(sys.argv[1])
elf = bytearray(library.read_bytes())
first, stride, count = struct.unpack_from("<40xQ10xHH", elf)
for header in range(first, first + count * stride, stride):
    kind, begin, size, symbol_size = struct.unpack_from("<4xI16xQQ16xQ", elf, header)
    for info in range(begin + 4, begin + size, symbol_size) if kind == SHT_DYNSYM else ():
        if elf[info] >> 4 == STB_GNU_UNIQUE:
            elf[info] = STB_WEAK << 4 | elf[info] & 15
library.write_bytes(elf)
