#include "wrapping/jobs/Job.h"

#include "cuda/runtime/Device.h"

#include <charconv>
#include <cmath>
#include <cstring>
#include <sstream>

namespace cudafilters::jobs
{
namespace
{
Kernel
ReadKernel(const Call & call)
{
  const QuietLibraries quiet;
  const ImageFile      file = ReadImageFile(call.ArgumentOf(key::Kernel).spelling);
  if (file.format.channels != 1)
  {
    call.Refuse(key::Kernel, "a kernel must have one channel");
  }
  if (file.VolumeCount() != 1)
  {
    call.Refuse(key::Kernel, "the kernel has more dimensions than the image");
  }
  const AnyImage image = file.VolumeAt(0);
  return VisitPixelType(file.format.type, [&](auto zero) {
    const auto * values = image.Data<decltype(zero)>();
    return Kernel{ image.region.Size(), { values, values + Volume(image.region.Size()) } };
  });
}

Reference
ReadReference(const Call & call, const ImageFile & input)
{
  const QuietLibraries quiet;
  const ImageFile      file = ImageReader(call.ArgumentOf(key::Like).spelling).Header();
  const auto           isTilted = [](const ImageFile & plane) {
    return plane.SpaceAxisCount() == 2 &&
           std::abs(plane.axes[0].direction[2]) + std::abs(plane.axes[1].direction[2]) > 1e-6;
  };
  if (isTilted(file) || isTilted(input))
  {
    call.Refuse(key::Like, "a 2-D image must lie in the plane of x and y; save both as volumes of one slice");
  }
  const AnyImage volume = file.VolumeAt(0);
  const double   factor = file.millimetresPerUnit / input.millimetresPerUnit;
  const Point    scale{ factor, factor, volume.dimension == 3 ? factor : 1 };
  return { volume.dimension,
           { volume.region, volume.spacing * scale, { volume.placement.origin * scale, volume.placement.axes } } };
}

/** A series of pictures takes a 0 for the axis that counts them. */
void
DropThirdZero(Call & call, const Key<Lengths> & key)
{
  const Lengths * lengths = call.Takes(key) ? call.Find(key) : nullptr;
  if (lengths != nullptr && lengths->size() == 3 && lengths->back().number == 0)
  {
    call.Set(key, { lengths->begin(), lengths->end() - 1 });
  }
}

/** Adds the step's name to what `work` throws, if there are several. */
void
ForEachCall(const Request & request, const std::function<void(const Call &)> & work)
{
  for (std::size_t position = 0; position < request.calls.size(); ++position)
  {
    const Call & call = request.calls[position];
    try
    {
      work(call);
    }
    catch (const std::exception & error)
    {
      if (request.calls.size() == 1)
      {
        throw;
      }
      throw std::invalid_argument(NameOfStep(position, call.GetFilter().command) + ": " + OneLine(error));
    }
  }
}

/** The parameters of a call that name a second image. */
std::vector<Parameter>
ImageParametersOf(const Call & call)
{
  std::vector<Parameter> images;
  for (const Parameter & parameter : call.GetFilter().parameters)
  {
    if (parameter.Takes<AnyImage>() && call.ArgumentOf(parameter).value.has_value())
    {
      images.push_back(parameter);
    }
  }
  return images;
}

std::vector<MaskFile>
OpenMasks(const Request & request, const ImageFile & header)
{
  std::vector<MaskFile> masks;
  ForEachCall(request, [&](const Call & call) {
    for (const Parameter & parameter : ImageParametersOf(call))
    {
      try
      {
        using Use = MaskFile::Use;
        const Use use = parameter.name == key::Mask.name     ? Use::Mask
                        : call.GetFilter().TakesLabels(call) ? Use::Labels
                                                             : Use::Values;
        masks.emplace_back(call.ArgumentOf(parameter).spelling, header, use);
      }
      catch (const std::invalid_argument & error)
      {
        call.Refuse(parameter, error.what());
      }
    }
  });
  return masks;
}

Recipe
MakeRecipe(const Request & request, const ImageFile & header, const std::vector<MaskFile> & masks)
{
  Images inputs{ header.VolumeAt(0) };
  std::transform(masks.begin(), masks.end(), std::back_inserter(inputs), std::mem_fn(&MaskFile::Describe));
  Recipe recipe(inputs, header.millimetresPerUnit);
  Slot   lastMask = 0;
  ForEachCall(request, [&](Call call) {
    if (call.Takes(key::Kernel) && call.Find(key::Kernel) != nullptr)
    {
      call.Set(key::Kernel, ReadKernel(call));
    }
    if (call.Takes(key::Like) && call.Find(key::Like) != nullptr)
    {
      call.Set(key::Like, ReadReference(call, header));
    }
    if (header.SpaceAxisCount() == 2 && header.VolumeCount() > 1)
    {
      DropThirdZero(call, key::Radius);
      DropThirdZero(call, key::Sigma);
    }
    Slots operands{ recipe.Result() };
    std::generate_n(std::back_inserter(operands), ImageParametersOf(call).size(), [&] { return ++lastMask; });
    recipe.SetResult(recipe.Add(std::move(call), operands));
  });
  std::for_each(recipe.Warnings().begin(), recipe.Warnings().end(), PrintWarning);
  return recipe.WithReliableAlgorithms();
}

/** With the fewest digits that give the number back. */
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
  cast.SetResult(cast.Cast(0, output.format.type));
  CopyOnHost(RunWithItk(cast, { alpha }).GetView(), output.GetView().Channel(last));
}
} // namespace

std::string
DescribeRun(const Request & request, const Totals & totals)
{
  std::ostringstream text;
  text << request.Name() << " ran on " << totals.lastRun << " in " << ToText(totals.time);
  return text.str();
}

std::future<void>
StartDevice(const Request & request)
{
  return std::async(std::launch::async, [mode = request.device.value_or(GetDefaultDeviceMode())] {
    if (mode != DeviceMode::Cpu)
    {
      GetDeviceInfo();
    }
  });
}

Job::Job(Request request, const ImageFile & header)
  : m_Request(std::move(request))
  , m_Masks(OpenMasks(m_Request, header))
  , m_Recipe(MakeRecipe(m_Request, header, m_Masks))
{}

ImageFile
Job::DescribeOutput(const ImageFile & input) const
{
  const AnyImage & result = m_Recipe[m_Recipe.Result()];
  return (result.IsPartOf(m_Recipe[0]) ? input.CroppedTo(result.region) : input.On(result.GetGrid()))
    .WithType(result.format.type);
}

std::vector<Path>
Job::OtherFiles() const
{
  std::vector<Path> files;
  for (const Call & call : m_Request.calls)
  {
    if (call.Takes(key::Like) && call.Find(key::Like) != nullptr)
    {
      const QuietLibraries    quiet;
      const std::vector<Path> own = ImageReader(call.ArgumentOf(key::Like).spelling).Files();
      files.insert(files.end(), own.begin(), own.end());
    }
  }
  for (const MaskFile & mask : m_Masks)
  {
    const std::vector<Path> own = mask.Reader().Files();
    files.insert(files.end(), own.begin(), own.end());
  }
  return files;
}

ImageFile
Job::FilterVolumes(const ImageFile & input, bool mayReplace, const Progress & progress)
{
  ImageFile         output = DescribeOutput(input);
  const std::size_t count = input.VolumeCount();
  if (count == 1)
  {
    output.pixels = FilterVolume(input.VolumeAt(0), 0, progress).pixels;
    return output;
  }

  // A result that is no larger than its volume reaches no volume that is still to come.
  const bool isInPlace = mayReplace && output.Bytes() <= input.Bytes();
  output.pixels = isInPlace ? input.pixels : AllocateBytes(output.PixelBytes().size());
  for (std::size_t index = 0; index < count; ++index)
  {
    const AnyImage    volume = FilterVolume(input.VolumeAt(index), index, [&](double share) {
      return progress((static_cast<double>(index) + share) / static_cast<double>(count));
    });
    const std::size_t bytes = volume.GetView().Bytes();
    std::memmove(output.pixels.get() + index * bytes, volume.pixels.get(), bytes);
  }
  return output;
}

AnyImage
Job::FilterVolume(const AnyImage & input, std::size_t volume, const Progress & progress)
{
  Images inputs{ input };
  for (MaskFile & mask : m_Masks)
  {
    inputs.push_back(mask.Read(volume, input.region));
  }
  const Clock::time_point start = Clock::now();
  const Recipe            recipe = m_Recipe.For(inputs);
  const auto              note = [this](std::string_view name, Number value) {
    m_Totals.measures.push_back(DescribeMeasure(name, value));
  };
  const auto [output, report] = Run(recipe, inputs, { m_Request.device, progress, nullptr, note });
  m_Totals.time += Clock::now() - start;
  m_Totals.lastRun = report;

  if (m_Request.verify)
  {
    const Clock::time_point itkStart = Clock::now();
    const AnyImage          reference = RunWithItk(recipe, inputs);
    m_Totals.itkTime += Clock::now() - itkStart;
    m_Totals.differences += CountDifferences(output, reference);
  }
  if (const int channels = input.format.channels;
      m_Request.keepAlpha && output.IsPartOf(input) && (channels == 2 || channels == 4))
  {
    RestoreAlpha(input, output);
  }
  return output;
}
} // namespace cudafilters::jobs
