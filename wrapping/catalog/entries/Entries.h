#ifndef cudafilters_entries_Entries_h
#define cudafilters_entries_Entries_h

#include "wrapping/catalog/entries/Linear.h"
#include "wrapping/catalog/entries/Morphology.h"
#include "wrapping/catalog/entries/Pointwise.h"
#include "wrapping/catalog/entries/Rank.h"
#include "wrapping/catalog/entries/Untyped.h"

#include <tuple>

namespace cudafilters::catalog::entry
{
/** In the order of the command's help. */
using All = std::tuple<Median,
                       BinaryMedian,
                       Rank,
                       Mean,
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
                       GrayscaleClosing,
                       BinaryClosing,
                       WhiteTopHat,
                       BlackTopHat,
                       MorphologicalGradient,
                       FunctionDilate,
                       FunctionErode,
                       BinaryThreshold,
                       Cast,
                       Clamp,
                       Mask,
                       Saturate,
                       Constant,
                       Combine>;
} // namespace cudafilters::catalog::entry

#endif
