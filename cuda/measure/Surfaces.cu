// Distances between the same label in two images. Each label gets distance maps within its own box, and many boxes lie
// one after another in the same memory. The host runs the same code for one box at a time.
#include "cuda/measure/Groups.cuh"

namespace cudafilters::internal
{
namespace
{
constexpr double NoSite = std::numeric_limits<double>::max();

/** The pixels of a label from which a map measures. */
enum class Outline : std::uint8_t
{
  Contour, ///< ITK's: those that touch another label, if only at a corner.
  Surface  ///< Those that share a face with another label, or with the image's edge.
};

struct PackedBox
{
  Wide label;
  Int3 begin;
  Int3 size;

  /** Of all earlier boxes in the batch: their pixels, and their lines along each axis. */
  unsigned int         pixelsBefore;
  Triple<unsigned int> linesBefore;

  /** The answers: the bits of the greatest squared distance, and the surface pixels of all boxes up to this one. */
  Wide         farthest;
  unsigned int surfaceEnd;
};

/** One distance map for each box: to the outline in `to`, for the pixels of `from`. */
struct OutlineMap
{
  LabelPixels    from;
  LabelPixels    to;
  Int3           size;
  Spacing        spacing;
  Outline        outline;
  double *       squares;
  Site<double> * sites;

  __host__ __device__ bool
  Holds(const LabelPixels & image, const Int3 & at, Wide label) const
  {
    return image[(std::int64_t{ at.z } * size.y + at.y) * size.x + at.x] == label;
  }

  /** An axis of one pixel has no faces. */
  __host__ __device__ bool
  IsOnOutline(const LabelPixels & image, const Int3 & at, Wide label) const
  {
    if (!Holds(image, at, label))
    {
      return false;
    }
    for (int number = 0; number < 27; ++number)
    {
      const Int3 step{ number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1 };
      if (outline == Outline::Surface && step.x * step.x + step.y * step.y + step.z * step.z != 1)
      {
        continue;
      }
      const Int3 next = at + step;
      const bool isInside = Max(next, Int3{}) == Min(next, size - Int3{ 1, 1, 1 });
      const Int3 across = step * (size - Int3{ 1, 1, 1 });
      if (isInside ? !Holds(image, next, label) : outline == Outline::Surface && !(across == Int3{}))
      {
        return true;
      }
    }
    return false;
  }

  /** Pixels count through all boxes, here and below. */
  __host__ __device__ void
  MarkSite(const PackedBox & box, unsigned int pixel) const
  {
    squares[pixel] = IsOnOutline(to, box.begin + Unravel(pixel - box.pixelsBefore, box.size), box.label) ? 0 : NoSite;
  }

  __host__ __device__ void
  SweepLine(const PackedBox & box, int axis, unsigned int number) const
  {
    const std::int64_t       stride = Raster{ Convert<std::int64_t>(box.size) }.Strides()[axis];
    const std::int64_t       own = number - box.linesBefore[axis];
    const MaurerLine<double> line{ box.pixelsBefore + own % stride + own / stride * stride * box.size[axis],
                                   stride,
                                   box.size[axis],
                                   { spacing[axis], box.begin[axis] },
                                   squares,
                                   sites };
    if (const int count = line.StackSites(); count > 0)
    {
      line.Measure(count, [](std::int64_t) { return false; }, [](double square, bool) { return square; });
    }
  }

  /** Whether the pixel's distance counts. */
  __host__ __device__ bool
  IsAsked(const PackedBox & box, unsigned int pixel) const
  {
    const Int3 at = box.begin + Unravel(pixel - box.pixelsBefore, box.size);
    return outline == Outline::Surface ? IsOnOutline(from, at, box.label)
                                       : Holds(from, at, box.label) && !Holds(to, at, box.label);
  }
};

/** Calls `visit` with each of the four maps that a comparison needs. */
template <typename TVisit>
void
ForEachMap(const View &    first,
           const View &    second,
           const Spacing & spacing,
           double *        squares,
           Site<double> *  sites,
           TVisit          visit)
{
  for (const Outline outline : { Outline::Contour, Outline::Surface })
  {
    const Int3 size = Convert<int>(first.region.Size());
    visit(OutlineMap{ LabelPixels(first), LabelPixels(second), size, spacing, outline, squares, sites });
    visit(OutlineMap{ LabelPixels(second), LabelPixels(first), size, spacing, outline, squares, sites });
  }
}

/** Boxes that share the memory. After the last comes one that only holds the totals. */
class BoxBatch
{
public:
  void
  Add(const LabelBox & box)
  {
    PackedBox & added = m_Boxes.back();
    added.label = box.label.bits;
    added.begin = Convert<int>(box.region.begin);
    added.size = Convert<int>(box.region.Size());
    const int  pixels = Volume(added.size);
    const Int3 lines{ pixels / added.size.x, pixels / added.size.y, pixels / added.size.z };
    m_Boxes.push_back(
      { 0, {}, {}, added.pixelsBefore + pixels, added.linesBefore + Convert<unsigned int>(lines), 0, 0 });
  }

  const std::vector<PackedBox> &
  Boxes() const
  {
    return m_Boxes;
  }

  const PackedBox &
  Totals() const
  {
    return m_Boxes.back();
  }

  unsigned int
  Count() const
  {
    return static_cast<unsigned int>(m_Boxes.size() - 1);
  }

private:
  std::vector<PackedBox> m_Boxes{ PackedBox{} };
};

struct BoxesOnDevice
{
  PackedBox *  boxes;
  unsigned int count;

  __device__ PackedBox &
  OfPixel(unsigned int pixel) const
  {
    return boxes[FindOwner(count, pixel, [&](unsigned int box) { return boxes[box].pixelsBefore; })];
  }
};

void
EnqueueMap(Stream stream, const OutlineMap & map, const BoxesOnDevice & all, const PackedBox & totals)
{
  ForEachItem(stream, { totals.pixelsBefore }, [=] __device__(std::int64_t item) {
    const auto pixel = static_cast<unsigned int>(item);
    map.MarkSite(all.OfPixel(pixel), pixel);
  });
  for (int axis = 0; axis < 3 && (axis < 2 || map.size.z > 1); ++axis)
  {
    ForEachItem(stream, { totals.linesBefore[axis] }, [=] __device__(std::int64_t item) {
      const auto line = static_cast<unsigned int>(item);
      map.SweepLine(
        all.boxes[FindOwner(all.count, line, [&](unsigned int box) { return all.boxes[box].linesBefore[axis]; })],
        axis,
        line);
    });
  }
}

void
EnqueueFarthest(Stream stream, const OutlineMap & map, const BoxesOnDevice & all, std::int64_t pixels)
{
  ForEachItem(stream, { pixels }, [=] __device__(std::int64_t item) {
    const auto pixel = static_cast<unsigned int>(item);
    if (PackedBox & box = all.OfPixel(pixel); map.IsAsked(box, pixel))
    {
      RaiseTo(&box.farthest, BitCast<Wide>(map.squares[pixel]));
    }
  });
}

/** Lists the distances of the surfaces' pixels in `listed`. */
void
EnqueueSurfaces(Stream                stream,
                const OutlineMap &    map,
                const BoxesOnDevice & all,
                std::int64_t          pixels,
                const RankedMask &    marks,
                double *              listed)
{
  PackBits(stream, { pixels }, marks, [=] __device__(std::int64_t item) {
    const auto pixel = static_cast<unsigned int>(item);
    return map.IsAsked(all.OfPixel(pixel), pixel);
  });
  Rank(stream, marks, { pixels });
  ListMarks(
    stream, marks, pixels, listed, 0.0, [=] __device__(unsigned int pixel) { return std::sqrt(map.squares[pixel]); });
  ForEachItem(stream, { all.count }, [=] __device__(std::int64_t box) {
    all.boxes[box].surfaceEnd = marks.NumberAt<unsigned int>(all.boxes[box + 1].pixelsBefore - 1) + 1;
  });
}
} // namespace

std::vector<LabelDistances>
LabelSession::MeasureDistances(std::size_t                   first,
                               std::size_t                   second,
                               const Spacing &               spacing,
                               const std::vector<LabelBox> & boxes)
{
  Stream                      stream = m_State.operands.stream;
  const LabelMemory &         memory = m_State.memory;
  std::vector<LabelDistances> all(boxes.size());
  for (std::size_t done = 0; done < boxes.size();)
  {
    BoxBatch batch;
    for (auto box = boxes.begin() + static_cast<std::ptrdiff_t>(done);
         box != boxes.end() && (batch.Count() + 2) * sizeof(PackedBox) <= memory.batchBytes &&
         batch.Totals().pixelsBefore + Volume(box->region.Size()) <= PixelCount(m_State.operands.input);
         ++box)
    {
      batch.Add(*box);
    }
    const BoxesOnDevice onDevice{ reinterpret_cast<PackedBox *>(memory.batch), batch.Count() };
    Send(stream, batch.Boxes(), onDevice.boxes);

    ForEachMap(m_State.Input(first),
               m_State.Input(second),
               spacing,
               memory.distances,
               memory.sites,
               [&](const OutlineMap & map) {
                 EnqueueMap(stream, map, onDevice, batch.Totals());
                 if (map.outline == Outline::Contour)
                 {
                   EnqueueFarthest(stream, map, onDevice, batch.Totals().pixelsBefore);
                   return;
                 }
                 auto * const listed = reinterpret_cast<double *>(memory.sites);
                 EnqueueSurfaces(stream, map, onDevice, batch.Totals().pixelsBefore, memory.marks, listed);
                 const std::vector<PackedBox> answers = Fetch(stream, onDevice.boxes, batch.Count());
                 const std::vector<double>    distances = Fetch(stream, listed, answers.back().surfaceEnd);
                 for (std::size_t box = 0; box < answers.size(); ++box)
                 {
                   auto & [hausdorff, between] = all[done + box];
                   hausdorff = std::sqrt(BitCast<double>(answers[box].farthest));
                   between.insert(between.end(),
                                  distances.begin() + (box > 0 ? answers[box - 1].surfaceEnd : 0),
                                  distances.begin() + answers[box].surfaceEnd);
                 }
               });
    done += batch.Count();
    Report(m_State.operands);
  }
  return all;
}

LabelDistances
MeasureDistancesOnHost(const View & first, const View & second, const Spacing & spacing, const LabelBox & box)
{
  if (Volume(box.region.Size()) > std::numeric_limits<int>::max())
  {
    throw std::invalid_argument("a label spans a box of more than 2^31 pixels");
  }
  BoxBatch batch;
  batch.Add(box);
  const PackedBox &         packed = batch.Boxes().front();
  const unsigned int        pixels = batch.Totals().pixelsBefore;
  std::vector<double>       squares(pixels);
  std::vector<Site<double>> sites(pixels);

  LabelDistances found;
  ForEachMap(first, second, spacing, squares.data(), sites.data(), [&](const OutlineMap & map) {
    for (unsigned int pixel = 0; pixel < pixels; ++pixel)
    {
      map.MarkSite(packed, pixel);
    }
    for (int axis = 0; axis < 3; ++axis)
    {
      for (unsigned int line = 0; line < batch.Totals().linesBefore[axis]; ++line)
      {
        map.SweepLine(packed, axis, line);
      }
    }
    for (unsigned int pixel = 0; pixel < pixels; ++pixel)
    {
      if (map.IsAsked(packed, pixel))
      {
        const double distance = std::sqrt(squares[pixel]);
        map.outline == Outline::Surface ? found.betweenSurfaces.push_back(distance)
                                        : void(found.hausdorff = std::max(found.hausdorff, distance));
      }
    }
  });
  return found;
}
} // namespace cudafilters::internal
