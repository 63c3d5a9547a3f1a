#include "plans/itkCudaMorphologyPlans.h"

#include "cuda/core/Errors.h"
#include "cuda/flood/Reconstruction.h"

namespace cudafilters::internal::plans
{
namespace
{
/** As numbers: both zeros are equal, and a NaN equals nothing. */
bool
AreEqual(PixelType type, PixelValue a, PixelValue b)
{
  return VisitPixelType(type, [&](auto zero) { return a.As<decltype(zero)>() == b.As<decltype(zero)>(); });
}

/** With the defaults of ITK's filter. */
Plan
BinaryDilation(const Plan & input, const Element & element, PixelValue foreground)
{
  const PixelValue lowest = NeutralValue(Morphology::Dilate, input->format.type);
  return BinaryMorphology(input, Morphology::Dilate, element, { foreground, lowest, false });
}
} // namespace

Plan
TopHat(const Plan & input, Morphology first, const FlatWindow & window, bool safeBorder, PixelType output)
{
  const Plan filtered = OpenOrClose(input, first, window, safeBorder);
  return first == Morphology::Erode ? Subtract(input, filtered, output) : Subtract(filtered, input, output);
}

Plan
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

Plan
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

Plan
BinaryMorphology(const Plan & input, Morphology operation, const Element & element, const BinaryValues & values)
{
  if (!AreEqual(input->format.type, values.foreground, values.foreground))
  {
    throw GpuUnavailable("the foreground value is NaN");
  }
  // ITK tells the eroded pixels by their value, so equal labels erode nothing.
  return operation == Morphology::Erode && AreEqual(input->format.type, values.foreground, values.background)
           ? input
           : internal::BinaryMorphology(input, input, operation, element, values);
}

Plan
BinaryOpening(const Plan & input, const Element & element, PixelValue foreground, PixelValue background)
{
  const Plan eroded = BinaryMorphology(input, Morphology::Erode, element, { foreground, background, true });
  return BinaryDilation(eroded, element, foreground);
}

Plan
BinaryClosing(const Plan & input, const Element & element, PixelValue foreground, bool safeBorder)
{
  const PixelType type = input->format.type;
  const Border    background{ Border::Kind::Constant,
                              AreEqual(type, foreground, {}) ? NeutralValue(Morphology::Erode, type) : PixelValue{} };
  const Plan      dilated =
    BinaryDilation(safeBorder ? Pad(input, element.Radius(), background) : input, element, foreground);

  // Where the erosion leaves no foreground, the input's pixel returns, whatever its label.
  return internal::BinaryMorphology(dilated, input, Morphology::Erode, element, { foreground, foreground, true });
}
} // namespace cudafilters::internal::plans
