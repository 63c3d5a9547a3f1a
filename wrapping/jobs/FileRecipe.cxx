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

/** Slice `index` of a volume, in the place of its first. */
AnyImage
SliceOf(AnyImage volume, std::size_t index)
{
  volume.region.end.z = volume.region.begin.z + 1;
  volume.pixels =
    volume.pixels ? Block(volume.pixels, volume.pixels.get() + index * volume.GetView().Bytes()) : nullptr;
  return volume;
}

/** For key::Part. */
Lengths
ToIndexAndSize(const Region & box)
{
  Lengths       numbers = LengthsOf(box.begin);
  const Lengths size = LengthsOf(box.Size());
  numbers.insert(numbers.end(), size.begin(), size.end());
  return numbers;
}
} // namespace

std::vector<Stage>
StagesOf(const Request & request)
{
  std::vector<Stage> stages;
  for (std::size_t position = 0; position < request.calls.size(); ++position)
  {
    const Call & call = request.calls[position];
    const bool   isBySlice = call[key::Slices] && !call.Takes(key::Part);
    if (stages.empty() || stages.back().isBySlice != isBySlice)
    {
      stages.push_back({ position, position, isBySlice });
    }
    ++stages.back().end;
  }
  return stages;
}

FileRecipe::FileRecipe(Request request, const Stage & stage, const ImageFile & header, bool mayBecomeReal)
  : m_Request(std::move(request))
  , m_Stage(stage)
  , m_Input(header)
  , m_Slices(stage.isBySlice ? header.VolumeAt(0).region.Size().z : 1)
  , m_MayBecomeReal(mayBecomeReal)
{
  m_Input.pixels = nullptr;
  ForEachCall([this](Call & call) { OpenFilesOf(call); });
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
FileRecipe::ForEachCall(const std::function<void(Call &)> & work)
{
  for (std::size_t position = m_Stage.begin; position < m_Stage.end; ++position)
  {
    Call & call = m_Request.calls[position];
    try
    {
      work(call);
    }
    catch (const std::exception & error)
    {
      if (m_Request.calls.size() == 1)
      {
        throw;
      }
      throw std::invalid_argument(NameOfCall(position, call.GetFilter().command) + ": " + OneLine(error));
    }
  }
}

void
FileRecipe::OpenFilesOf(Call & call)
{
  const ReadOptions options{ "", false, m_Request.unevenSlices, m_Request.picks };
  for (const Parameter & parameter : ImageParametersOf(call))
  {
    m_Masks.emplace_back(call.ArgumentOf(parameter).spelling, UseOf(call, parameter), options);
  }
  if (call.Takes(key::Part) && call.Has(key::Mask))
  {
    const Region box = m_Masks.back().FindBoundingBox();
    if (box.IsEmpty())
    {
      call.Refuse(key::Mask, "all its pixels are zero");
    }
    call.Set(key::Part, ToIndexAndSize(box));
  }
  if (call.Has(key::Kernel))
  {
    call.Set(key::Kernel, ReadKernel(call));
  }
  if (call.Has(key::Transform))
  {
    const QuietLibraries quiet;
    ReadTransforms(call, m_Input);
  }
  if (call.Has(key::Like))
  {
    const QuietLibraries quiet;
    const std::string &  name = call.ArgumentOf(key::Like).spelling;
    m_References.emplace(name, ImageReader(name, { "", false, m_Request.unevenSlices }));
  }
  if (m_Input.SpaceAxisCount() == 2 && m_Input.VolumeCount() > 1)
  {
    for (const Key<Lengths> & lengths : { key::Radius, key::Sigma, key::Fwhm })
    {
      DropThirdZero(call, lengths);
    }
  }
}

std::size_t
FileRecipe::VolumeCount() const
{
  return m_Input.VolumeCount() * m_Slices;
}

AnyImage
FileRecipe::VolumeOf(const ImageFile & input, std::size_t index) const
{
  return m_Slices > 1 ? SliceOf(input.VolumeAt(index / m_Slices), index % m_Slices) : input.VolumeAt(index);
}

VolumeParts
FileRecipe::WholeVolumesOf(const ImageFile & input) const
{
  return [this, &input](const auto & visit) {
    for (std::size_t volume = 0; volume < VolumeCount() && visit(VolumeOf(input, volume), volume); ++volume)
    {
    }
  };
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
  Images inputs{ VolumeOf(m_Input, 0) };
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
  ForEachCall([&](Call call) {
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
                 : m_Output.Changed(recipe[operands.front()], result);
  });
  m_Output.holdsLabels = m_Input.holdsLabels && InputImage(recipe, recipe.Result(), pixelSource).SaysLabels();
  m_Recipe = recipe.WithReliableAlgorithms();
}

ImageFile
FileRecipe::DescribeOutput(const ImageFile & input) const
{
  ImageFile output = input.Changed(m_Recipe[0], m_Recipe[m_Recipe.Result()]);
  output.spaces = m_Output.spaces;
  output.turn = m_Output.turn;
  output.holdsLabels = m_Output.holdsLabels;
  const auto isMask = [](const Recipe::UserCall & call) { return call.filter->gives == Gives::Labels; };
  if (std::any_of(m_Recipe.UserCalls().begin(), m_Recipe.UserCalls().end(), isMask) &&
      m_Stage.end < m_Request.calls.size())
  {
    output.padding.reset(); // The next stage would take some labels for it.
  }
  return output;
}

std::vector<Path>
FileRecipe::OtherFiles() const
{
  std::vector<Path> files;
  for (const Call & call : m_Request.calls)
  {
    for (const TransformFile & transform : TransformFilesOf(call))
    {
      files.push_back(transform.path);
    }
  }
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
  const bool isWhole = part.region == VolumeOf(m_Input, 0).region;
  Images     inputs{ part };
  for (MaskFile & mask : m_Masks)
  {
    const AnyImage pixels = mask.Read(volume / m_Slices, isWhole ? std::nullopt : std::optional(part.region));
    inputs.push_back(m_Slices > 1 ? SliceOf(pixels, volume % m_Slices) : pixels);
  }
  return inputs;
}
} // namespace cudafilters::jobs
