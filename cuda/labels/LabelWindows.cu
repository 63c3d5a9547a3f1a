#include "cuda/labels/LabelWindows.h"

#include "cuda/device/Keys.cuh"
#include "cuda/device/PerPixel.cuh"

namespace cudafilters::internal
{
namespace
{
/** Completes a step whose pixels' bits are `make(operands, zero)(position)` on either device. `zero` has the width of
 * the first input's pixels. */
template <typename TMake>
Plan
OnEitherDevice(Step step, const char * algorithm, double cost, TMake make)
{
  const auto enqueue = [make](const Operands & operands) {
    VisitPixelBits(operands.input.format.type, [&](auto zero) {
      LaunchPerPixel<1>(AsBits(operands.output), operands.stream, make(operands, zero));
    });
  };
  step.prepare = [=](const DeviceLimits &) { return Launcher{ algorithm, cost, { 1, 1, 1 }, enqueue }; };
  step.computeOnHost = [make](const Operands & operands) {
    VisitPixelBits(operands.input.format.type, [&](auto zero) {
      const auto   function = make(operands, zero);
      const Pixels output(operands.output);
      ForEachIndex({ {}, operands.output.region.Size() }, [&](const Index & index) {
        const Int3 at = Convert<int>(index);
        VisitPixelBits(output.type, [&, value = function(at)](auto bits) {
          output.At<decltype(bits)>(at) = static_cast<decltype(bits)>(value);
        });
      });
    });
  };
  return ToPlan(std::move(step));
}

/** The offset from a pixel to the nearest site within its row or slice, packed as one pass hands it to the next. */
struct SiteOffset
{
  static constexpr std::uint32_t None = 0x8000;

  static constexpr std::uint32_t
  Pack(const Int3 & offset)
  {
    return static_cast<std::uint16_t>(offset.x) | static_cast<std::uint32_t>(offset.y) << 16;
  }

  static constexpr Int3
  Unpack(std::uint32_t bits)
  {
    return { static_cast<std::int16_t>(bits), static_cast<std::int16_t>(bits >> 16), 0 };
  }
};

/** The pixels along an axis, counted from one that may itself lie outside the image. */
template <typename T>
struct Line
{
  const T *    pixels;
  std::int64_t origin;
  std::int64_t stride;

  __host__ __device__ Line(const Pixels & image, const Int3 & at, int axis)
    : pixels(reinterpret_cast<const T *>(image.data))
    , origin(image.OffsetOf(at))
    , stride(image.stride[axis])
  {}

  __host__ __device__ T
  operator[](int k) const
  {
    return pixels[origin + k * stride];
  }

  __host__ __device__ bool
  HasOtherThan(T value, int before, int after) const
  {
    T differences = 0;
    for (int i = 0; i <= before + after; ++i)
    {
      differences |= (*this)[i - before] ^ value;
    }
    return differences != 0;
  }
};

struct Pass
{
  Vicinity vicinity;
  int      axis;
  bool     grows;
  bool     isLast;
};

/** A site is a labelled pixel for growing, and one of another value for shrinking. The least distance and label are
 * found axis by axis. The last pass gives the new label, and the others give a SiteOffset. */
template <typename TBits>
struct NearestSite
{
  using Result = std::conditional_t<sizeof(TBits) == 8, TBits, std::uint32_t>;

  Pixels        labels;
  Pixels        offsets; // The labels again in the first pass.
  Pass          pass;
  KeyMap<TBits> keys;

  __host__ __device__ Result
  operator()(const Int3 & at) const
  {
    const TBits own = labels.Has(at) ? labels.At<TBits>(at) : 0;
    if (pass.grows == (own != 0))
    {
      return pass.isLast ? own : 0;
    }

    // Counts and not signed bounds, since ptxas drops the sign in max(max(-a, b), c).
    const int  axis = pass.axis;
    const Int3 unit{ axis == 0, axis == 1, axis == 2 };
    const int  before = std::min(pass.vicinity.reach[axis], at[axis] - offsets.begin[axis]);
    const int  after = std::min(pass.vicinity.reach[axis], offsets.end[axis] - 1 - at[axis]);

    const Line<TBits>         labelLine(labels, at, axis);
    const Line<std::uint32_t> offsetLine(offsets, at, axis);
    const bool                readsLabels = axis == 0 || !pass.grows;

    // Most pixels have no site within reach, which plain scans show soonest.
    const bool hasSite =
      offsets.HasRow(at.y, at.z) && ((readsLabels && labelLine.HasOtherThan(own, before, after)) ||
                                     (axis > 0 && offsetLine.HasOtherThan(SiteOffset::None, before, after)));
    if (!hasSite)
    {
      return pass.isLast ? own : SiteOffset::None;
    }

    const int    step = pass.vicinity.step[axis];
    bool         isFound = false;
    Int3         best;
    std::int64_t least = pass.vicinity.limit;
    const auto   consider = [&](int k) {
      const std::uint32_t bits = readsLabels && labelLine[k] != own ? 0 : axis > 0 ? offsetLine[k] : SiteOffset::None;
      if (bits == SiteOffset::None || (pass.vicinity.isCross && k != 0 && bits != 0))
      {
        return;
      }
      const Int3         offset = SiteOffset::Unpack(bits) + unit * Int3{ k, k, k };
      const Int3         length = offset * pass.vicinity.step;
      const std::int64_t distance = Square(length.x) + Square(length.y) + Square(length.z);
      if (distance < least ||
          (distance == least && (!isFound || (pass.grows && KeyAt(at + offset) < KeyAt(at + best)))))
      {
        isFound = true;
        best = offset;
        least = distance;
      }
    };
    for (int k = 0; k <= std::max(before, after) && Square(k * step) <= least; ++k)
    {
      if (-before <= k && k <= after)
      {
        consider(k);
      }
      if (k > 0 && -after <= k && k <= before)
      {
        consider(-k);
      }
    }
    if (!pass.isLast)
    {
      return isFound ? SiteOffset::Pack(best) : SiteOffset::None;
    }
    return !isFound ? own : pass.grows ? labels.At<TBits>(at + best) : 0;
  }

  static constexpr std::int64_t
  Square(int length)
  {
    return std::int64_t{ length } * length;
  }

  __host__ __device__ TBits
  KeyAt(const Int3 & at) const
  {
    return keys.Encode(labels.At<TBits>(at));
  }
};

Plan
FindSites(const Plan & labels, const Vicinity & vicinity, bool grows, const Extent & growth)
{
  const int lastAxis = vicinity.reach.z > 0 ? 2 : 1;
  Plan      offsets = labels;
  Extent    searched;
  for (int axis = 0; axis <= lastAxis; ++axis)
  {
    const Pass pass{ vicinity, axis, grows, axis == lastAxis };
    searched[axis] = vicinity.reach[axis];
    Step step = StepAfter(labels, searched); // Growing looks up the labels at the ends of the offsets.
    step.inputs.push_back(offsets);
    step.domain = labels->domain.Padded(growth);
    step.format.type = pass.isLast ? labels->format.type : PixelType::UInt32;
    offsets =
      OnEitherDevice(step,
                     "nearest labels",
                     PerPixelCost * (2 + 2 * vicinity.reach[axis]),
                     [pass](const Operands & operands, auto zero) {
                       return NearestSite<decltype(zero)>{ Pixels(operands.input, operands.output),
                                                           Pixels(operands.otherInputs.front(), operands.output),
                                                           pass,
                                                           KeyMap<decltype(zero)>(operands.input.format.type) };
                     });
  }
  return offsets;
}

template <typename TBits>
struct Overlaid
{
  Pixels upper;
  Pixels lower;

  __host__ __device__ TBits
  operator()(const Int3 & at) const
  {
    return upper.At<TBits>(at) != 0 ? upper.At<TBits>(at) : lower.At<TBits>(at);
  }
};

/** Counts one value at a time, the pixel's own first, until the rest of the window cannot beat the best. */
template <typename TBits>
struct MostFrequent
{
  Pixels        input;
  Int3          radius;
  KeyMap<TBits> keys;

  template <typename TVisit>
  __device__ void
  ForEachKey(const Int3 & at, TVisit visit) const
  {
    for (int z = at.z - radius.z; z <= at.z + radius.z; ++z)
    {
      for (int y = at.y - radius.y; y <= at.y + radius.y; ++y)
      {
        const TBits * row = &input.At<TBits>(input.Clamp({ input.begin.x, y, z }));
        for (int x = at.x - radius.x; x <= at.x + radius.x; ++x)
        {
          visit(static_cast<TBits>(row[std::clamp(x, input.begin.x, input.end.x - 1) - input.begin.x] ^ keys.Flip()));
        }
      }
    }
  }

  __device__ TBits
  operator()(const Int3 & at) const
  {
    const TBits own = input.At<TBits>(at) ^ keys.Flip();
    TBits       best = own;
    int         most = 0;
    ForEachKey(at, [&](TBits key) { most += key == own ? 1 : 0; });

    TBits lowest = 0;
    for (int rest = Volume(WindowSize(radius)) - most; rest > most;)
    {
      TBits next = std::numeric_limits<TBits>::max();
      int   count = 0;
      ForEachKey(at, [&](TBits key) {
        if (key != own && lowest <= key && key <= next)
        {
          count = key == next ? count + 1 : 1;
          next = key;
        }
      });
      best = count > most ? next : best;
      most = std::max(most, count);
      rest -= count;
      lowest = next + 1;
    }
    return best ^ keys.Flip();
  }
};
} // namespace

Plan
GrowLabels(const Plan & input, const Vicinity & vicinity, const Extent & growth)
{
  return FindSites(input, vicinity, true, growth);
}

Plan
ShrinkLabels(const Plan & input, const Vicinity & vicinity)
{
  return FindSites(input, vicinity, false, {});
}

Plan
OverlayLabels(const Plan & upper, const Plan & lower)
{
  Step step = StepAfter(upper);
  step.inputs.push_back(lower);
  return OnEitherDevice(step, "overlay", PerPixelCost, [](const Operands & operands, auto zero) {
    return Overlaid<decltype(zero)>{ Pixels(operands.input, operands.output),
                                     Pixels(operands.otherInputs.front(), operands.output) };
  });
}

Plan
Majority(const Plan & input, const Extent & radius)
{
  const double cost = PerPixelCost * Volume(Convert<double>(WindowSize(radius)));
  const auto   enqueue = [radius](const Operands & operands) {
    VisitPixelBits(operands.input.format.type, [&](auto zero) {
      const MostFrequent<decltype(zero)> majority{ Pixels(operands.input, operands.output),
                                                   Convert<int>(radius),
                                                   KeyMap<decltype(zero)>(operands.input.format.type) };
      LaunchPerPixel<1>(AsBits(operands.output), operands.stream, majority);
    });
  };
  return ToPlan(StepAfter(input, radius), { "majority", cost, { 1, 1, 1 }, enqueue });
}
} // namespace cudafilters::internal
