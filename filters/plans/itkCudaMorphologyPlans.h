#ifndef itkCudaMorphologyPlans_h
#define itkCudaMorphologyPlans_h

#include "cuda/core/Connectivity.h"
#include "plans/itkCudaMorphologyAlgorithms.h"

namespace cudafilters::internal::plans
{
using internal::FunctionMorphology;
using internal::GrayscaleMorphology;
using internal::OpenOrClose;

/** The white top-hat if the first pass is an erosion, and otherwise the black one. */
Plan
TopHat(const Plan & input, Morphology first, const FlatWindow & window, bool safeBorder, PixelType output);

Plan
MorphologicalGradient(const Plan & input, const FlatWindow & window, MorphologyAlgorithm algorithm, PixelType output);

/** The opening by reconstruction if the first pass is an erosion, and otherwise the closing. */
Plan
OpenOrCloseByReconstruction(const Plan &       input,
                            Morphology         first,
                            const FlatWindow & window,
                            int                dimension,
                            Connectivity       connectivity,
                            bool               preservesIntensities);

Plan
BinaryMorphology(const Plan & input, Morphology operation, const Element & element, const BinaryValues & values);

Plan
BinaryOpening(const Plan & input, const Element & element, PixelValue foreground, PixelValue background);

Plan
BinaryClosing(const Plan & input, const Element & element, PixelValue foreground, bool safeBorder);
} // namespace cudafilters::internal::plans

#endif
