#ifndef itkCudaObjectPlans_h
#define itkCudaObjectPlans_h

#include "cuda/core/Errors.h"
#include "cuda/labels/Distance.h"
#include "cuda/labels/Labels.h"
#include "cuda/labels/Otsu.h"
#include "cuda/pixel/Copy.h"
#include "cuda/pixel/Pointwise.h"

/** Internal. The filters that find, number, measure and outline objects. */
namespace cudafilters::internal
{
/** ITK's label filters treat real numbers in ways of their own. */
inline void
DemandIntegers(const Plan & input, PixelType output)
{
  if (IsFloatingPoint(input->format.type) || IsFloatingPoint(output))
  {
    throw GpuUnavailable("this filter takes only integer pixels on the GPU");
  }
}

/** The volume of each object, rounded as ITK rounds it. */
inline std::vector<float>
PhysicalSizes(const Census & census, const Spacing & spacing)
{
  float pixelSize = 1;
  for (int axis = 0; axis < 3; ++axis)
  {
    pixelSize = static_cast<float>(pixelSize * spacing[axis]);
  }
  std::vector<float> sizes(census.sizes.begin(), census.sizes.end());
  std::for_each(sizes.begin(), sizes.end(), [pixelSize](float & size) { size *= pixelSize; });
  return sizes;
}

/** Only the pixels where `image` has this value count in a histogram. Without an image, all do. */
struct HistogramMask
{
  Plan       image;
  PixelValue value;
  /** Whether the result is zero where the image is. */
  bool masksOutput;
};

namespace plans
{
using internal::GrowRegions;
using internal::SignedDistance;

inline Plan
OtsuThreshold(const Plan &                    input,
              const HistogramMask &           mask,
              const OtsuRule &                rule,
              PixelType                       output,
              std::function<void(PixelValue)> onThreshold)
{
  const Plan counted =
    mask.image ? Combine(Operation::Equal, mask.image, Constant(mask.image->format.type, mask.value)) : nullptr;
  const Plan classes = Otsu(input, counted, output, rule, std::move(onThreshold));
  return mask.image && mask.masksOutput ? internal::Mask(classes, mask.image, {}, {}) : classes;
}

/** The inputs are the image and, if there is one, its mask. `background` is of the output's type. */
inline Plan
ConnectedComponent(const Plans &                      inputs,
                   Connectivity                       connectivity,
                   PixelValue                         background,
                   PixelType                          output,
                   std::function<void(std::uint64_t)> onCount)
{
  if (!(inputs.back()->domain == inputs.front()->domain))
  {
    throw GpuUnavailable("the mask and the image cover different pixels");
  }
  const Plan image = inputs.size() > 1 ? internal::Mask(inputs.front(), inputs.back(), {}, {}) : inputs.front();
  return Components(image, connectivity, output, background, std::move(onCount));
}

inline Plan
RelabelComponent(const Plan &                input,
                 std::uint64_t               leastSize,
                 bool                        sortsBySize,
                 PixelType                   output,
                 std::function<void(Census)> onCensus)
{
  if (!IsFloatingPoint(output))
  {
    DemandIntegers(input, output);
    return Relabel(input, output, leastSize, sortsBySize, std::move(onCensus));
  }
  const auto check = [output, onCensus = std::move(onCensus)](Census census) {
    if (census.sizes.size() > LargestLabel(output))
    {
      throw GpuUnavailable("there are more objects than the output's type can count exactly");
    }
    onCensus(std::move(census));
  };
  return Cast(RelabelComponent(input, leastSize, sortsBySize, PixelType::UInt32, check), output);
}

/** BinaryContour if there is a foreground, and LabelContour if not. `background` is of the output's type. */
Plan
Contour(const Plan &              input,
        Connectivity              connectivity,
        std::optional<PixelValue> foreground,
        PixelValue                background,
        PixelType                 output);

inline Plan
BinaryFillhole(const Plan & input, int dimension, Connectivity connectivity, PixelValue foreground)
{
  DemandIntegers(input, input->format.type);
  return FillHoles(input, dimension, connectivity, foreground);
}

inline Plan
BinaryReconstructionByDilation(const Plan & marker,
                               const Plan & mask,
                               Connectivity connectivity,
                               PixelValue   foreground,
                               PixelValue   background)
{
  DemandIntegers(marker, mask->format.type);
  return KeepMarked(marker, mask, connectivity, foreground, background);
}
} // namespace plans
} // namespace cudafilters::internal

#endif
