#include "wrapping/jobs/FileRecipe.h"

#include "wrapping/catalog/Run.h"
#include "wrapping/jobs/Regridding.h"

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

/** For a series of 2-D images, users may give a third length of 0 for the series' axis. This removes it. */
void
DropThirdZero(Call & call, const Key<Lengths> & key)
{
  const Lengths * lengths = call.Takes(key) ? call.Find(key) : nullptr;
  if (lengths != nullptr && lengths->size() == 3 && lengths->back().number == 0)
  {
    call.Set(key, { lengths->begin(), lengths->end() - 1 });
  }
}

/** Calls `work` for each filter. In a chain of several, an exception's message gets the filter's position and name. */
void
ForEachCall(Request & request, const std::function<void(Call &)> & work)
{
  for (std::size_t position = 0; position < request.calls.size(); ++position)
  {
    Call & call = request.calls[position];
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
      throw std::invalid_argument(NameOfCall(position, call.GetFilter().command) + ": " + OneLine(error));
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

MaskFile::Use
UseOf(const Call & call, const Parameter & parameter)
{
  using Use = MaskFile::Use;
  return parameter.name == key::Mask.name ? Use::Mask : call.GetFilter().TakesLabels(call) ? Use::Labels : Use::Values;
}

/** The header of a filter's result, given `header` for its input. */
ImageFile
HeaderAfter(const ImageFile & header, const AnyImage & input, const AnyImage & result)
{
  const Region part{ result.region.begin - input.region.begin, result.region.end - input.region.begin };
  return (result.IsPartOf(input) ? header.CroppedTo(part) : header.On(result.GetGrid())).WithType(result.format.type);
}
} // namespace

VolumeParts
WholeVolumesOf(const ImageFile & file)
{
  return [&file](const auto & visit) {
    for (std::size_t volume = 0; volume < file.VolumeCount() && visit(file.VolumeAt(volume), volume); ++volume)
    {
    }
  };
}

FileRecipe::FileRecipe(Request request, const ImageFile & header, bool mayBecomeReal)
  : m_Request(std::move(request))
  , m_Input(header)
  , m_MayBecomeReal(mayBecomeReal)
{
  m_Input.pixels = nullptr;
  ForEachCall(m_Request, [this](Call & call) {
    for (const Parameter & parameter : ImageParametersOf(call))
    {
      m_Masks.emplace_back(call.ArgumentOf(parameter).spelling, UseOf(call, parameter), m_Request.unevenSlices);
    }
    if (call.Takes(key::Kernel) && call.Find(key::Kernel) != nullptr)
    {
      call.Set(key::Kernel, ReadKernel(call));
    }
    if (call.Takes(key::Like) && call.Find(key::Like) != nullptr)
    {
      const QuietLibraries quiet;
      const std::string &  name = call.ArgumentOf(key::Like).spelling;
      m_References.emplace(name, ImageReader(name, { "", false, m_Request.unevenSlices }));
    }
    if (m_Input.SpaceAxisCount() == 2 && m_Input.VolumeCount() > 1)
    {
      DropThirdZero(call, key::Radius);
      DropThirdZero(call, key::Sigma);
    }
  });

  try
  {
    WriteRecipe({});
  }
  catch (const std::invalid_argument &) // A later step may count on the real numbers that a blurred mask has.
  {
    WriteRecipe({}, true);
  }
}

void
FileRecipe::Inspect(const VolumeParts & parts)
{
  WriteRecipe(parts);
  std::for_each(m_Recipe.Warnings().begin(), m_Recipe.Warnings().end(), PrintWarning);
}

PixelSource
FileRecipe::MakePixelSource(const UserRecipe & recipe, const VolumeParts & parts)
{
  PixelSource pixelSource;
  pixelSource.show = [&](Slot slot, const PartVisitor & visit) {
    Recipe upToSlot = recipe.WithReliableAlgorithms();
    upToSlot.SetResult(slot);
    parts([&](const AnyImage & part, std::size_t volume) {
      const Images inputs = slot == 0 ? Images() : InputsFor(part, volume);
      return visit(slot == 0 ? part : Run(upToSlot.For(inputs), inputs, { m_Request.device }).image);
    });
  };
  pixelSource.areInputsFinite = [&, areFinite = std::optional<bool>()]() mutable {
    if (!areFinite)
    {
      parts([&](const AnyImage & part, std::size_t volume) {
        const Images inputs = InputsFor(part, volume);
        return *(areFinite = std::all_of(inputs.begin(), inputs.end(), IsFinite));
      });
    }
    return areFinite == true;
  };
  return pixelSource;
}

Slots
FileRecipe::PlaceMasks(const Call & call, const ImageFile & current, Slot & lastMask, UserRecipe & recipe)
{
  Slots slots;
  for (const Parameter & parameter : ImageParametersOf(call))
  {
    MaskFile &        mask = m_Masks[lastMask];
    const std::string mismatch = mask.FindMismatch(current);
    if (!mismatch.empty() && (!recipe[recipe.Result()].IsPartOf(recipe[0]) || !mask.FindMismatch(m_Input).empty()))
    {
      call.Refuse(parameter, mismatch);
    }
    slots.push_back(++lastMask);
    recipe.PlaceInput(lastMask, mismatch.empty() ? recipe.Result() : 0);
    mask.Adopt(recipe[lastMask]);
  }
  return slots;
}

void
FileRecipe::WriteRecipe(const VolumeParts & parts, bool guessesMask)
{
  Images inputs{ m_Input.VolumeAt(0) };
  std::transform(m_Masks.begin(), m_Masks.end(), std::back_inserter(inputs), std::mem_fn(&MaskFile::Describe));
  UserRecipe recipe(inputs,
                    { m_Input.isCalibrated ? std::optional(m_Input.millimetresPerUnit) : std::nullopt,
                      m_Input.padding,
                      std::nullopt,
                      m_MayBecomeReal });
  if (m_Input.holdsLabels)
  {
    recipe.Declare(0, Meaning::Labels);
  }
  PixelSource pixelSource = parts ? MakePixelSource(recipe, parts) : PixelSource();
  pixelSource.guessesMask = guessesMask;

  Slot lastMask = 0;
  m_Output = m_Input;
  ForEachCall(m_Request, [&](Call call) {
    const auto        file = m_References.find(call.Takes(key::Like) ? call.ArgumentOf(key::Like).spelling : "");
    const ImageFile * reference = file != m_References.end() ? &file->second.Header() : nullptr;
    if (reference != nullptr)
    {
      UseReferenceGrid(call, *reference, m_Output);
    }
    Slots operands = PlaceMasks(call, m_Output, lastMask, recipe);
    operands.insert(operands.begin(), recipe.Result());
    recipe.SetResult(recipe.AddForUser(call, operands, pixelSource));

    const AnyImage & result = recipe[recipe.Result()];
    m_Output = call.Takes(key::Like)
                 ? Regridded(call, reference, m_Output, result.GetGrid()).WithType(result.format.type)
                 : HeaderAfter(m_Output, recipe[operands.front()], result);
  });
  m_Output.holdsLabels = m_Input.holdsLabels && InputImage(recipe, recipe.Result(), pixelSource).SaysLabels();
  m_Recipe = recipe.WithReliableAlgorithms();
}

ImageFile
FileRecipe::DescribeOutput(const ImageFile & input) const
{
  ImageFile output = HeaderAfter(input, m_Recipe[0], m_Recipe[m_Recipe.Result()]);
  output.spaces = m_Output.spaces;
  output.turn = m_Output.turn;
  output.holdsLabels = m_Output.holdsLabels;
  return output;
}

std::vector<Path>
FileRecipe::OtherFiles() const
{
  std::vector<Path> files;
  for (const auto & [name, reference] : m_References)
  {
    const std::vector<Path> own = reference.Files();
    files.insert(files.end(), own.begin(), own.end());
  }
  for (const MaskFile & mask : m_Masks)
  {
    const std::vector<Path> own = mask.Reader().Files();
    files.insert(files.end(), own.begin(), own.end());
  }
  return files;
}

Images
FileRecipe::InputsFor(const AnyImage & part, std::size_t volume)
{
  const bool isWhole = part.region == m_Input.VolumeAt(0).region;
  Images     inputs{ part };
  for (MaskFile & mask : m_Masks)
  {
    inputs.push_back(mask.Read(volume, isWhole ? std::nullopt : std::optional(part.region)));
  }
  return inputs;
}
} // namespace cudafilters::jobs
