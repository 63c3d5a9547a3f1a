#include "wrapping/files/formats/dicom/DicomStack.h"

#include "vnl/vnl_cross.h"
#include "wrapping/files/Pictures.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/dicom/DicomTags.h"

namespace cudafilters::files::dicom
{
namespace
{
/** Of a step or a direction. Scanners round positions. */
constexpr double Tolerance = 0.02;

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
    Require(a.axes[i].size == b.axes[i].size && (a.axes[i].direction - b.axes[i].direction).magnitude() <= Tolerance,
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
    const std::vector<double> milliseconds = NumbersOf(first.Tags(), FrameTime);
    const bool                hasTime = !milliseconds.empty() && milliseconds[0] > 0;
    image.axes.push_back(
      { frames.size() / slices, hasTime ? Axis::Kind::Time : Axis::Kind::Other, hasTime ? milliseconds[0] / 1000 : 1 });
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

  // The frames of one file may go through the same positions several times. Separate files do not say in which order.
  for (std::size_t slice = 0; slice < levels.size(); ++slice)
  {
    std::vector<Placed *> & level = levels[slice];
    Require(level.size() == (instances.size() == 1 ? levels.front().size() : 1),
            "it is not one stack: some of its slices share a position");
    std::sort(level.begin(), level.end(), [](auto a, auto b) {
      return std::tie(a->segment, a->indices, a) < std::tie(b->segment, b->indices, b);
    });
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

/** At even steps from the first slice to the last. A tilted gantry makes that a sheared axis. */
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
  Axis axis = Axis::Along((positions.back() - positions.front()) / static_cast<double>(slices - 1), slices);
  for (std::size_t i = 1; i < slices; ++i)
  {
    isEven = isEven && (positions[i] - positions[i - 1] - axis.Step()).magnitude() <= Tolerance * axis.spacing;
  }
  Vector normal = vnl_cross_3d(image.axes[0].direction, image.axes[1].direction);
  normal *= std::copysign(1.0, dot_product(normal, axis.direction));
  axis.direction = (axis.direction - normal).magnitude() <= Tolerance / 4 ? normal : axis.direction;
  return axis;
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
  return losses;
}
} // namespace cudafilters::files::dicom
