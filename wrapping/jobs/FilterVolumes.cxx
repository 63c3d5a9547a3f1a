#include "wrapping/jobs/FilterVolumes.h"

#include <charconv>
#include <cmath>
#include <cstring>
#include <sstream>

namespace cudafilters::jobs
{
namespace
{
/** Such as "threshold: 117", with the fewest digits that read back as the same number. */
std::string
DescribeMeasure(std::string_view name, Number value)
{
  std::array<char, 64> digits{};
  const bool           isWhole = value == std::round(value) && std::abs(value) < 0x1p64;
  isWhole ? std::to_chars(digits.data(), &digits.back(), value, std::chars_format::fixed)
          : std::to_chars(digits.data(), &digits.back(), static_cast<double>(value));
  return std::string(name) + ": " + digits.data();
}

void
RestoreAlpha(const AnyImage & input, const AnyImage & output)
{
  const int      last = input.format.channels - 1;
  const AnyImage alpha = input.Channel(last);
  Recipe         cast({ alpha });
  cast.SetResult(cast.Saturate(0, output.format.type));
  CopyOnHost(RunWithItk(cast, { alpha }).GetView(), output.GetView().Channel(last));
}
} // namespace

std::string
DescribeRun(const Request & request, const Totals & totals)
{
  if (request.calls.empty())
  {
    return "wrote " + request.output.string();
  }
  std::ostringstream text;
  text << request.Name() << " ran on " << totals.lastRun << " in " << ToText(totals.time);
  return text.str();
}

ImageFile
FilterVolumes(FileRecipe &      filters,
              const ImageFile & input,
              bool              mayReplace,
              const Progress &  progress,
              Totals &          totals)
{
  ImageFile         output = filters.DescribeOutput(input);
  const std::size_t count = filters.VolumeCount();
  if (count == 1)
  {
    output.pixels = FilterVolume(filters, input.VolumeAt(0), 0, progress, totals).pixels;
    return output;
  }

  // A result that is no larger than its input volume cannot overwrite a volume that is still to be filtered.
  const bool isInPlace = mayReplace && output.Bytes() <= input.Bytes();
  output.pixels = isInPlace ? input.pixels : AllocateBytes(output.PixelBytes().size());
  for (std::size_t index = 0; index < count; ++index)
  {
    const auto report = [&](double share) {
      return progress((static_cast<double>(index) + share) / static_cast<double>(count));
    };
    const AnyImage    volume = FilterVolume(filters, filters.VolumeOf(input, index), index, report, totals);
    const std::size_t bytes = volume.GetView().Bytes();
    std::memmove(output.pixels.get() + index * bytes, volume.pixels.get(), bytes);
  }
  return output;
}

AnyImage
FilterVolume(FileRecipe &     filters,
             const AnyImage & input,
             std::size_t      volume,
             const Progress & progress,
             Totals &         totals)
{
  const Request &         request = filters.GetRequest();
  const Images            inputs = filters.InputsFor(input, volume);
  const Clock::time_point start = Clock::now();
  const Recipe            recipe = filters.GetRecipe().For(inputs);
  const auto              note = [&totals](std::string_view name, Number value) {
    totals.measures.push_back(DescribeMeasure(name, value));
  };
  const auto [output, report, measures] = Run(recipe, inputs, { request.device, progress, nullptr, note });
  totals.time += Clock::now() - start;
  totals.lastRun = report;

  if (request.verify)
  {
    const Clock::time_point itkStart = Clock::now();
    const AnyImage          reference = RunWithItk(recipe, inputs);
    totals.itkTime += Clock::now() - itkStart;
    totals.differences += CountDifferences(output, reference);
  }
  if (const int channels = input.format.channels;
      request.keepAlpha && output.IsPartOf(input) && (channels == 2 || channels == 4))
  {
    RestoreAlpha(input, output);
  }
  return output;
}
} // namespace cudafilters::jobs
