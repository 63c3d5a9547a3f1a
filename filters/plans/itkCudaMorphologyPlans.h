#ifndef itkCudaMorphologyPlans_h
#define itkCudaMorphologyPlans_h

#include "cuda/core/Connectivity.h"
#include "cuda/core/Errors.h"
#include "cuda/flood/Reconstruction.h"
#include "plans/itkCudaMorphologyAlgorithms.h"

namespace cudafilters::internal::plans
{
using internal::FunctionMorphology;
using internal::GrayscaleMorphology;
using internal::OpenOrClose;

/** The white top-hat if the first pass is an erosion, and otherwise the black one. */
inline Plan
TopHat(const Plan & input, Morphology first, const FlatWindow & window, bool safeBorder, PixelType output)
{
  const Plan filtered = OpenOrClose(input, first, window, safeBorder);
  return first == Morphology::Erode ? Subtract(input, filtered, output) : Subtract(filtered, input, output);
}

inline Plan
MorphologicalGradient(const Plan & input, const FlatWindow & window, MorphologyAlgorithm algorithm, PixelType output)
{
  const bool byHistogram = algorithm == MorphologyAlgorithm::HISTO;
  if (byHistogram && !window.element.HasCenter())
  {
    throw GpuUnavailable("ITK's histogram has no gradient for a window that lies wholly outside the image");
  }

  // The histogram ignores what lies outside, and subtracts in the input's type.
  const PixelType type = input->format.type;
  const auto      extreme = [&](Morphology operation) {
    const PixelValue outside = NeutralValue(operation, type, byHistogram ? Infinity::Kept : Infinity::MadeFinite);
    return GrayscaleMorphology(input, operation, window, outside);
  };
  return Subtract(extreme(Morphology::Dilate), extreme(Morphology::Erode), byHistogram ? type : output);
}

/** The opening by reconstruction if the first pass is an erosion, and otherwise the closing. */
inline Plan
OpenOrCloseByReconstruction(const Plan &       input,
                            Morphology         first,
                            const FlatWindow & window,
                            int                dimension,
                            Connectivity       connectivity,
                            bool               preservesIntensities)
{
  const Plan marker = GrayscaleMorphology(input, first, window, NeutralValue(first, input->format.type));
  const auto reconstruct = preservesIntensities ? ReconstructFromUnchanged : Reconstruct;
  return reconstruct(marker, input, Opposite(first), dimension, connectivity);
}

/** As numbers: both zeros are equal, and a NaN equals nothing. */
inline bool
AreEqualPixels(PixelType type, PixelValue a, PixelValue b)
{
  return VisitPixelType(type, [&](auto zero) { return a.As<decltype(zero)>() == b.As<decltype(zero)>(); });
}

inline Plan
BinaryMorphology(const Plan & input, Morphology operation, const Element & element, const BinaryValues & values)
{
  if (!AreEqualPixels(input->format.type, values.foreground, values.foreground))
  {
    throw GpuUnavailable("the foreground value is NaN");
  }
  // ITK tells the eroded pixels by their value, so equal labels erode nothing.
  return operation == Morphology::Erode && AreEqualPixels(input->format.type, values.foreground, values.background)
           ? input
           : internal::BinaryMorphology(input, input, operation, element, values);
}

/** With the defaults of ITK's filter. */
inline Plan
BinaryDilation(const Plan & input, const Element & element, PixelValue foreground)
{
  const PixelValue lowest = NeutralValue(Morphology::Dilate, input->format.type);
  return BinaryMorphology(input, Morphology::Dilate, element, { foreground, lowest, false });
}

inline Plan
BinaryOpening(const Plan & input, const Element & element, PixelValue foreground, PixelValue background)
{
  const Plan eroded = BinaryMorphology(input, Morphology::Erode, element, { foreground, background, true });
  return BinaryDilation(eroded, element, foreground);
}

inline Plan
BinaryClosing(const Plan & input, const Element & element, PixelValue foreground, bool safeBorder)
{
  const PixelType type = input->format.type;
  const Border    background{ Border::Kind::Constant,
                              AreEqualPixels(type, foreground, {}) ? NeutralValue(Morphology::Erode, type)
                                                                   : PixelValue{} };
  const Plan      dilated =
    BinaryDilation(safeBorder ? Pad(input, element.Radius(), background) : input, element, foreground);

  // Where the erosion leaves no foreground, the input's pixel returns, whatever its label.
  return internal::BinaryMorphology(dilated, input, Morphology::Erode, element, { foreground, foreground, true });
}
} // namespace cudafilters::internal::plans

#endif
