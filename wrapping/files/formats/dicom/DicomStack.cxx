#include "wrapping/files/formats/dicom/DicomStack.h"

#include "vnl/vnl_cross.h"
#include "wrapping/files/Pictures.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/files/formats/dicom/DicomTags.h"
#include "wrapping/files/formats/dicom/DicomTimes.h"

namespace cudafilters::files::dicom
{
namespace
{
constexpr double RoundedDirection = 0.02;

/** In millimetres. */
constexpr double SamePosition = 1e-3;

Vector
NormalOf(const Frame & frame)
{
  return vnl_cross_3d(frame.axes[0].direction, frame.axes[1].direction);
}

void
RequireAlike(const Frame & a, const Frame & b)
{
  for (std::size_t i = 0; i < a.axes.size(); ++i)
  {
    Require(a.axes[i].size == b.axes[i].size &&
              (a.axes[i].direction - b.axes[i].direction).magnitude() <= RoundedDirection,
            "it is not one stack: its slices differ in size or angle");
    Require(std::abs(a.axes[i].spacing - b.axes[i].spacing) <= 1e-3 * a.axes[i].spacing,
            "it is not one stack: its slices differ in pixel spacing");
  }
}
} // namespace

Stack::Stack(std::vector<Instance> files)
  : instances(std::move(files))
{
  const Instance & first = instances.front();
  for (std::size_t i = 0; i < instances.size(); ++i)
  {
    Require(instances[i].stored.channels == first.stored.channels && instances[i].colors == first.colors &&
              (i == 0 || (!first.HasPalette() && !instances[i].FramesPerVolume())),
            "it is not one stack: its files differ in their colours, or are films");
    for (const Frame & frame : instances[i].Frames())
    {
      frames.push_back({ frame, i, frames.size() });
      RequireAlike(frames.front(), frame);
    }
  }

  const std::optional<std::size_t> stated = first.FramesPerVolume();
  const std::size_t                slices = stated ? *stated : Sort();
  const Frame &                    lowest =
    *std::find_if(frames.begin(), frames.end(), [](const Placed & frame) { return frame.plane == 0; });
  image = { { lowest.axes[0], lowest.axes[1] },
            { TypeThatHoldsAll(), first.stored.channels },
            PixelKindOfPicture(first.stored.channels) };
  image.origin = lowest.position;
  image.isInPatientSpace = true;
  if (slices > 1 || frames.size() == 1)
  {
    image.axes.push_back(AxisThrough(slices));
  }
  if (slices < frames.size())
  {
    image.axes.push_back(
      AxisOfVolumes(InstanceOfPlane(0), InstanceOfPlane(frames.size() - slices), frames.size() / slices));
  }
  image.holdsLabels =
    first.Tags().FindDataElement(SegmentSequence) && TextOf(first.Tags(), SegmentationType) != "FRACTIONAL";
  FindPadding();
}

const Instance &
Stack::InstanceOfPlane(std::size_t plane) const
{
  return instances[std::find_if(frames.begin(), frames.end(), [=](const Placed & frame) {
                     return frame.plane == plane;
                   })->instance];
}

/** Only if it is the same in all frames, since one's padding may be another's measurement. */
void
Stack::FindPadding()
{
  const std::optional<Range> stored = instances.front().Padding();
  const LinearMap &          map = frames.front().map;
  const auto                 isMappedAlike = [&](const Frame & frame) {
    return frame.map.slope == map.slope && frame.map.intercept == map.intercept;
  };
  if (stored && std::all_of(frames.begin(), frames.end(), isMappedAlike))
  {
    image.padding = std::minmax({ map(stored->least), map(stored->greatest) });
  }
}

std::size_t
Stack::Sort()
{
  Vector                normal = NormalOf(frames.front());
  const auto            height = [&](const Placed * frame) { return dot_product(frame->position, normal); };
  const auto            isLower = [&](const Placed * a, const Placed * b) { return height(a) < height(b); };
  std::vector<Placed *> sorted;
  std::transform(frames.begin(), frames.end(), std::back_inserter(sorted), [](Placed & frame) { return &frame; });
  if (instances.size() == 1 && std::is_sorted(sorted.rbegin(), sorted.rend(), isLower))
  {
    normal = -normal; // A file that runs downwards keeps its order.
  }
  std::stable_sort(sorted.begin(), sorted.end(), isLower);

  std::vector<std::vector<Placed *>> levels;
  for (Placed * frame : sorted)
  {
    const bool isHigher = levels.empty() || height(frame) - height(levels.back().front()) > SamePosition;
    (isHigher ? levels.emplace_back() : levels.back()).push_back(frame);
  }

  std::vector<Moment> moments;
  std::transform(instances.begin(), instances.end(), std::back_inserter(moments), [](const Instance & each) {
    return Moment(each.Tags());
  });
  const auto isEarlier = [&](const Placed * a, const Placed * b) {
    const Placed * const firstInFile = a->instance == b->instance ? a : nullptr;
    const Placed * const secondInFile = a->instance == b->instance ? b : nullptr;
    return std::tie(moments[a->instance], a->segment, a->indices, firstInFile) <
           std::tie(moments[b->instance], b->segment, b->indices, secondInFile);
  };
  const auto describe = [&](const std::vector<Placed *> & level) {
    return std::to_string(level.size()) + " at " + ToText(height(level.front()) + 0.0, 6) + " mm ('" +
           instances[level.front()->instance].path.filename().string() + "')";
  };

  for (std::size_t slice = 0; slice < levels.size(); ++slice)
  {
    std::vector<Placed *> & level = levels[slice];
    std::sort(level.begin(), level.end(), isEarlier);
    if (level.size() != levels.front().size())
    {
      throw std::runtime_error(
        "it is not one stack, since slices are missing or double: of those that share a position there are " +
        describe(levels.front()) + " and " + describe(level));
    }
    if (std::adjacent_find(level.begin(), level.end(), std::not_fn(isEarlier)) != level.end())
    {
      throw std::runtime_error(
        "it is not one stack: some of its slices share a position, and nothing says which came first; there are " +
        describe(level));
    }
    for (std::size_t volume = 0; volume < level.size(); ++volume)
    {
      Require(level[volume]->segment == levels.front()[volume]->segment,
              "its segments do not all cover the same slices");
      Require((level[volume]->position - level.front()->position).magnitude() < 1,
              "it is not one stack: its frames lie side by side");
      level[volume]->plane = volume * levels.size() + slice;
    }
  }
  return levels.size();
}

Axis
Stack::AxisThrough(std::size_t slices)
{
  if (slices == 1)
  {
    return Axis::Along(instances.front().FrameStep(), 1);
  }
  std::vector<Vector> positions(slices);
  for (const Placed & frame : frames)
  {
    positions[frame.plane % slices] = frame.position;
  }
  const Slices found(positions, NormalOf(frames.front()));
  unevenSlices = found.AreEven() ? std::nullopt : std::optional(found);
  return found.EvenAxis();
}

/** Each frame has its own rescaling, and so may have its own type. */
PixelType
Stack::TypeThatHoldsAll() const
{
  const auto typeOf = [this](const Placed & frame) { return instances[frame.instance].TypeOf(frame); };
  const auto all = [&](auto test) { return std::all_of(frames.begin(), frames.end(), test); };
  if (all([&](const Placed & frame) { return typeOf(frame) == typeOf(frames.front()); }))
  {
    return typeOf(frames.front());
  }
  const auto fitsInt32 = [&](const Placed & frame) {
    return SizeOf(typeOf(frame)) < 4 || typeOf(frame) == PixelType::Int32;
  };
  return all(fitsInt32) ? PixelType::Int32 : PixelType::Float64;
}

Losses
Stack::Detach(ImageFile & /*detached*/) const
{
  const Instance & first = instances.front();
  Losses           losses;
  if (first.colors == "MONOCHROME1")
  {
    losses.emplace_back("the stored values, which are inverted so that zero is black");
  }
  if (first.Tags().FindDataElement(ModalityLutSequence))
  {
    losses.emplace_back("the table from stored to measured values");
  }
  if (first.Tags().FindDataElement(DoseGridScaling))
  {
    losses.push_back("the dose's scale of " + TextOf(first.Tags(), DoseGridScaling));
  }
  if (first.Tags().FindDataElement(SegmentSequence))
  {
    losses.emplace_back("the names of the segments");
  }
  if (image.VolumeCount() > 1 && TextOf(first.Tags(), ImageType).find("DIFFUSION") != std::string::npos)
  {
    losses.emplace_back("the diffusion gradients");
  }
  return losses;
}
} // namespace cudafilters::files::dicom
