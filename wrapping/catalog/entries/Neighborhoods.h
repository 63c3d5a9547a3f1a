#ifndef cudafilters_entries_Neighborhoods_h
#define cudafilters_entries_Neighborhoods_h

#include "wrapping/catalog/entries/Linear.h"
#include "wrapping/catalog/entries/Morphology.h"
#include "wrapping/catalog/entries/Pointwise.h"

namespace cudafilters::catalog::entry
{
using Neighborhoods = std::tuple<Mean,
                                 BoxMean,
                                 Noise,
                                 DiscreteGaussian,
                                 SmoothingRecursiveGaussian,
                                 RecursiveGaussian,
                                 Convolution,
                                 NeighborhoodOperator,
                                 GrayscaleDilate,
                                 BinaryDilate,
                                 GrayscaleErode,
                                 BinaryErode,
                                 GrayscaleOpening,
                                 BinaryOpening,
                                 OpeningByReconstruction,
                                 GrayscaleClosing,
                                 BinaryClosing,
                                 ClosingByReconstruction,
                                 WhiteTopHat,
                                 BlackTopHat,
                                 MorphologicalGradient,
                                 FunctionDilate,
                                 FunctionErode,
                                 BinaryThreshold,
                                 Clamp,
                                 Mask>;
} // namespace cudafilters::catalog::entry

#endif
