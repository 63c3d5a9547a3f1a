#include "wrapping/viewer/Shading.h"

#include "wrapping/catalog/Survey.h"

#include <cmath>
#include <random>
#include <vtkMath.h>

namespace cudafilters::viewer
{
namespace
{
/** Some finite values from all over an image, sorted. */
struct Sample
{
  std::vector<double> values;

  explicit Sample(const AnyImage & image)
  {
    constexpr int   count = 100'000;
    const Sampler   sampler(image);
    const Extent    size = image.region.Size();
    std::mt19937_64 random;
    const auto      below = [&](std::int64_t end) { return static_cast<std::int64_t>(random() % end); };
    for (int i = 0; i < count; ++i)
    {
      const Index  at{ below(size.x), below(size.y), below(size.z) };
      const double value = sampler.At(at, image.format.channels < 3 ? 0 : i % 3);
      if (std::isfinite(value))
      {
        values.push_back(value);
      }
    }
    std::sort(values.begin(), values.end());
  }

  double
  Quantile(double share) const
  {
    return values.empty() ? 0 : values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
  }
};
} // namespace

/** Steps of the golden angle keep the hues of neighbouring labels apart. */
Color
ColorOfLabel(double label)
{
  if (label == 0 || !std::isfinite(label))
  {
    return palette::Black;
  }
  const double          number = std::fmod(std::abs(label), 1 << 20);
  std::array<double, 3> rgb{};
  const std::array      hsv{ std::fmod(0.42 + 0.381966 * number, 1.0),
                             0.45 + 0.1 * std::fmod(number, 3.0),
                             0.95 - 0.15 * std::fmod(number, 2.0) };
  vtkMath::HSVToRGB(hsv.data(), rgb.data());
  return { static_cast<std::uint8_t>(255 * rgb[0]),
           static_cast<std::uint8_t>(255 * rgb[1]),
           static_cast<std::uint8_t>(255 * rgb[2]) };
}

Shading
ChooseShading(const ImageFile & file)
{
  const Format format = file.format;
  const Sample sample(file.VolumeAt(0));
  Shading      shading;
  shading.hasAlpha = (format.type == PixelType::UInt8 || format.type == PixelType::UInt16) &&
                     (file.pixelKind == itk::IOPixelEnum::RGBA || (format.channels == 2 && !file.isInPatientSpace));
  shading.showsLabels =
    format.channels == 1 && !IsFloatingPoint(format.type) &&
    (file.holdsLabels || LooksLikeLabels([&](const PartVisitor & visit) { visit(file.VolumeAt(0)); }));

  const bool isSparse = sample.Quantile(0.005) == sample.Quantile(0.995);
  double     low = sample.Quantile(isSparse ? 0 : 0.005);
  double     high = sample.Quantile(isSparse ? 1 : 0.995);
  if (format.type == PixelType::UInt8 && !file.isInPatientSpace && !shading.showsLabels && sample.Quantile(1) > 127)
  {
    low = 0; // A photograph looks as it does anywhere else.
    high = 255;
  }
  else if (format.channels == 1 && file.isInPatientSpace && -3100 < low && low < -900 && high > 0 && high < 4000)
  {
    low = -160; // Air near -1000 means Hounsfield units.
    high = 240;
  }
  shading.window = { high > low ? high - low : 1, (low + high) / 2 };
  return shading;
}

Sampler::Sampler(const AnyImage & image)
  : m_View(image.GetView())
  , m_Read(VisitPixelType(image.format.type, [](auto zero) {
    return +[](const std::byte * pixel, int channel) {
      return static_cast<double>(reinterpret_cast<const decltype(zero) *>(pixel)[channel]);
    };
  }))
{}

double
Sampler::Nearest(const Triple<double> & position) const
{
  const auto  rounded = [&](int axis) { return static_cast<std::int64_t>(std::floor(position[axis] + 0.5)); };
  const Index nearest{ rounded(0), rounded(1), rounded(2) };
  return m_View.region.Has(nearest) ? At(nearest) : 0;
}

Color
Sampler::Shade(const Triple<double> & position,
               int                    firstAxis,
               int                    secondAxis,
               const Shading &        shading,
               const Color &          behind) const
{
  const Index last = m_View.region.end - Extent{ 1, 1, 1 };
  Index       nearest;
  Index       low;
  for (int axis = 0; axis < 3; ++axis)
  {
    nearest[axis] = static_cast<std::int64_t>(std::floor(position[axis] + 0.5));
    low[axis] = static_cast<std::int64_t>(std::floor(position[axis]));
    if (nearest[axis] < m_View.region.begin[axis] || nearest[axis] > last[axis])
    {
      return palette::Black;
    }
  }
  if (shading.showsLabels)
  {
    return ColorOfLabel(At(nearest));
  }

  std::array<double, 4> values{};
  const int             channels = std::min(m_View.format.channels, 4);
  for (int corner = 0; corner < 4; ++corner)
  {
    Index at = low;
    at[firstAxis] += corner % 2;
    at[secondAxis] += corner / 2;
    const auto        share = [&](int axis) { return 1 - std::abs(position[axis] - static_cast<double>(at[axis])); };
    const double      weight = share(firstAxis) * share(secondAxis);
    const std::byte * pixel = m_View.AddressOf(Max(m_View.region.begin, Min(at, last)));
    for (int channel = 0; channel < channels; ++channel)
    {
      values[channel] += weight * m_Read(pixel, channel);
    }
  }

  const double opacity =
    shading.hasAlpha ? values[channels - 1] / (m_View.format.type == PixelType::UInt8 ? 255 : 65535) : 1;
  Color color;
  for (int i = 0; i < 3; ++i)
  {
    const double grey = (values[channels < 3 ? 0 : i] - shading.window.level) / shading.window.width + 0.5;
    const double shown = grey > 0 ? 255.999 * std::min(grey, 1.0) : 0; // NaN is black.
    color[i] = static_cast<std::uint8_t>(behind[i] + opacity * (shown - behind[i]));
  }
  return color;
}
} // namespace cudafilters::viewer
