#ifndef cudafilters_entries_Pointwise_h
#define cudafilters_entries_Pointwise_h

#include "itkCudaBinaryThresholdImageFilter.h"
#include "itkCudaClampImageFilter.h"
#include "itkCudaMaskImageFilter.h"
#include "wrapping/catalog/MaskSteps.h"

namespace cudafilters::catalog::entry
{
struct Pointwise : Filter
{
  static constexpr bool IsInFactory = false;

  using Filter::Filter;
};

struct BinaryThreshold : Pointwise
{
  static constexpr auto Inside = Key<int>("inside").Default("1");

  BinaryThreshold()
    : Pointwise({ "BinaryThreshold",
                  "threshold",
                  "1 where a pixel lies in a range, and 0 elsewhere",
                  Gives::Labels,
                  { key::Lower, key::Upper, Inside } })
  {
    makesMask = true;
  }

  template <typename TImage>
  using Class = itk::CudaBinaryThresholdImageFilter<TImage, BytesLike<TImage>>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetLowerThreshold(call.PixelOr(key::Lower, filter.GetLowerThreshold()));
    filter.SetUpperThreshold(call.PixelOr(key::Upper, filter.GetUpperThreshold()));
    filter.SetInsideValue(call[Inside]);
    filter.SetOutsideValue(0);
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & /*recipe*/) const override
  {
    const auto [lower, upper] = PixelsInRange(call, image.format.type);
    const bool isEmpty = lower > upper; // ITK has no way to say so.
    call.Set(key::Lower, isEmpty ? 0 : lower).Set(key::Upper, isEmpty ? 0 : upper).Set(Inside, isEmpty ? 0 : 1);
  }

  AnyImage
  DescribeOutput(const Call & /*call*/, const Images & inputs) const override
  {
    return inputs.front().WithType(PixelType::UInt8);
  }
};

struct Clamp : Pointwise
{
  Clamp()
    : Pointwise({ "Clamp",
                  "clamp",
                  "Limit the pixels to a range, and to that of --type",
                  Gives::SameUnits,
                  { key::Lower, key::Upper } })
  {}

  template <typename TImage>
  using Class = itk::CudaClampImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetBounds(call.PixelOr(key::Lower, filter.GetLowerBound()),
                     call.PixelOr(key::Upper, filter.GetUpperBound()));
  }

  /** A bound beyond the type's own end changes nothing. Any other becomes a pixel. */
  void
  Resolve(Call & call, const AnyImage & image, Recipe & /*recipe*/) const override
  {
    const PixelType type = image.format.type;
    const auto [lowest, highest] = PixelsInRange(Call(*this), type);
    const auto [lower, upper] = PixelsInRange(call, type);
    CheckPixel(call, key::Lower, lower == lowest ? lower : call[key::Lower], type);
    CheckPixel(call, key::Upper, upper == highest ? upper : call[key::Upper], type);
    call.Set(key::Lower, lower).Set(key::Upper, upper);
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const Slot        clamped = recipe.Append(call, operands);
    const PixelType * type = call.Find(key::Type);
    return type == nullptr || *type == recipe[clamped].format.type
             ? clamped
             : recipe.Append(Call("ClampToType").Set(key::Type, *type), { clamped });
  }

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return recipe.Append(call, operands);
  }
};

struct Mask : Pointwise
{
  Mask()
    : Pointwise({ "Mask", "mask", "Keep the pixels inside a mask", Gives::Selection, { key::Mask, key::Outside } })
  {}

  template <typename TImage>
  using Class = itk::CudaMaskImageFilter<TImage, BytesLike<TImage>, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetMaskImage(call.template ImageOrNull<typename TFilter::MaskImageType>(key::Mask));
    filter.SetOutsideValue(call.PixelOr(key::Outside, 0));
  }

  /** ITK's class is built for masks of bytes alone. */
  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const Slot     mask = operands.at(1);
    const AnyImage image = recipe[mask];
    if (!(recipe[operands.front()].region.CroppedTo(image.region) == recipe[operands.front()].region))
    {
      call.Refuse(key::Mask, "it does not cover the image");
    }
    return recipe.Append(call, { operands.front(), WhereNotZero(recipe, mask) });
  }
};
} // namespace cudafilters::catalog::entry

#endif
