#ifndef cudafilters_LibTiff_h
#define cudafilters_LibTiff_h

#if __has_include("itk_tiff.h")
#include "itk_tiff.h"
#else
#include <tiffio.h>
#endif

#endif
