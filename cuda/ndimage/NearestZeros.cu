// Maurer's lines as in labels/MaurerLine.cuh, but SciPy hands on the nearest pixel itself, and rounds its tests
// otherwise.
#include "cuda/device/PerPixel.cuh"
#include "cuda/ndimage/Columns.cuh"

namespace cudafilters::internal
{
namespace
{
/** A pixel's three coordinates in one word. */
template <typename TWord>
struct PixelCode
{
  static constexpr TWord None = ~TWord{};

  int xBits;
  int yBits;

  __device__ TWord
  Encode(const Int3 & at) const
  {
    return (static_cast<TWord>(at.z) << yBits | at.y) << xBits | at.x;
  }

  __device__ Int3
  Decode(TWord word) const
  {
    const auto lowest = [](TWord bits, int count) { return static_cast<int>(bits & ((TWord{ 1 } << count) - 1)); };
    return { lowest(word, xBits), lowest(word >> xBits, yBits), static_cast<int>(word >> (xBits + yBits)) };
  }
};

__device__ double
SquaredLength(const Int3 & steps, const Spacing & spacing)
{
  const Point way = Convert<double>(steps) * spacing;
  return way.z * way.z + way.y * way.y + way.x * way.x;
}

template <typename TWord>
struct NearestWalk
{
  PixelCode<TWord> code;

  /** The image's axis along which the lines run, its spacing, and the spacings with a zero in its place. */
  int     axis;
  double  along;
  Spacing across;

  /** Whether the input is the mask, and not the codes of an earlier axis. */
  bool isFirst;

  /** The launch's first output pixel, with y and the lines' axis exchanged. */
  Int3 firstPixel{};

  struct Candidate
  {
    TWord  word;
    double place;
    double height; // The squared distance from the line.
  };

  /** Leaves out the candidates that are nowhere the nearest, and returns how many remain. */
  template <typename TDescribe>
  __device__ int
  Stack(const Column & column, const Int3 & line, TWord * stack, TDescribe describe) const
  {
    const auto wordAt = [&](int position) {
      Int3 at = line;
      at[axis] = position;
      return !isFirst                                   ? column.Load<TWord>(position)
             : column.Load<std::uint8_t>(position) == 0 ? code.Encode(at)
                                                        : code.None;
    };
    int       count = 0;
    Candidate second{};
    Candidate top{};
    WalkInBatches<4>(column.length, wordAt, [&](int /*position*/, TWord word) {
      if (word == code.None)
      {
        return;
      }
      const Candidate next = describe(word);
      for (; count >= 2; second = describe(column.Kept(stack, std::max(--count - 2, 0))))
      {
        const double a = (top.place - second.place) * along;
        const double b = (next.place - top.place) * along;
        const double c = a + b;
        if (c * top.height - b * second.height - a * next.height - a * b * c <= 0)
        {
          break;
        }
        top = second;
      }
      second = top;
      top = next;
      column.Kept(stack, count++) = word;
    });
    return count;
  }

  __device__ void
  operator()(const Column & column, void * scratch) const
  {
    auto * const stack = static_cast<TWord *>(scratch);
    const Int3   start = firstPixel + column.start;
    const Int3   line = axis == 0 ? Int3{ 0, start.x, start.z } : axis == 1 ? start : Int3{ start.x, start.z, 0 };
    const auto   describe = [&](TWord word) {
      const Int3 at = code.Decode(word);
      return Candidate{ word, static_cast<double>(at[axis]), SquaredLength(at - line, across) };
    };
    const int  count = Stack(column, line, stack, describe);
    const auto wordAt = [&](int number) { return number < count ? column.Kept(stack, number) : code.None; };

    int       cursor = 0;
    Candidate nearest = describe(wordAt(0));
    Candidate next = describe(wordAt(1));
    TWord     ahead[2] = { wordAt(2), wordAt(3) };
    for (int position = 0; position < column.length; ++position)
    {
      const auto distanceOf = [&, place = static_cast<double>(position)](const Candidate & candidate) {
        const double way = (candidate.place - place) * along;
        return candidate.height + way * way;
      };
      while (cursor + 1 < count && distanceOf(next) < distanceOf(nearest))
      {
        nearest = next;
        next = describe(ahead[0]);
        ahead[0] = ahead[1];
        ahead[1] = wordAt(++cursor + 3);
      }
      column.Store(position, nearest.word);
    }
  }
};

/** A coordinate of the nearest pixel, or with a negative axis its distance. */
template <typename TWord>
struct DescribeNearest
{
  Pixels           words;
  PixelCode<TWord> code;
  Int3             firstPixel;
  Int3             withoutAny;
  Spacing          spacing;
  int              axis;

  __device__ double
  operator()(const Int3 & at) const
  {
    const TWord word = words.At<TWord>(at);
    const Int3  nearest = word == code.None ? withoutAny : code.Decode(word);
    return axis >= 0 ? nearest[axis] : std::sqrt(SquaredLength(nearest - firstPixel - at, spacing));
  }
};

template <typename TWord>
NearestZeros
NearestZerosAs(const Plan & mask, int dimension, const Spacing & spacing, const PixelCode<TWord> & code)
{
  Plan words = mask;
  for (int axis = dimension - 1; axis >= 0; --axis)
  {
    NearestWalk<TWord> given{ code, axis, spacing[axis], spacing, axis == dimension - 1 };
    given.across[axis] = 0;
    const auto enqueue = [given](const Operands & operands) {
      NearestWalk<TWord> walk = given;
      walk.firstPixel = Convert<int>(operands.output.region.begin);
      WalkColumns(operands, walk);
    };
    words = ColumnStep(words, axis, PixelTypeOf<TWord>(), { "Maurer's lines", 200, {}, enqueue }, sizeof(TWord));
  }

  const auto describe = [&](int axis) {
    Step step = StepAfter(words);
    step.format.type = axis >= 0 ? PixelType::Int32 : PixelType::Float64;
    const auto enqueue = [=](const Operands & operands) {
      LaunchPerPixel<4>(operands.output,
                        operands.stream,
                        DescribeNearest<TWord>{ Pixels(operands.input, operands.output),
                                                code,
                                                Convert<int>(operands.output.region.begin),
                                                Int3{} - Along(dimension - 1),
                                                spacing,
                                                axis });
    };
    return ToPlan(step, { "Maurer's lines", 60, { 1, 1, 1 }, enqueue });
  };
  NearestZeros nearest{ describe(-1), {} };
  for (int axis = 0; axis < dimension; ++axis)
  {
    nearest.coordinates.push_back(describe(axis));
  }
  return nearest;
}
} // namespace

NearestZeros
FindNearestZeros(const Plan & mask, int dimension, const Spacing & spacing)
{
  Int3 bits;
  for (int axis = 0; axis < 3; ++axis)
  {
    while (std::int64_t{ 1 } << bits[axis] < mask->domain.Size()[axis])
    {
      ++bits[axis];
    }
  }
  const bool isNarrow = std::int64_t{ 1 } << (bits.x + bits.y + bits.z) <= GlobalTuning().narrowIndexLimit;
  return isNarrow ? NearestZerosAs<std::uint32_t>(mask, dimension, spacing, { bits.x, bits.y })
                  : NearestZerosAs<std::uint64_t>(mask, dimension, spacing, { bits.x, bits.y });
}
} // namespace cudafilters::internal
