#ifndef cudafilters_Sliding_cuh
#define cudafilters_Sliding_cuh

#include "cuda/device/Pixels.cuh"

/** The parts that all windowed sums are built from. A block makes one tile of one plane, and each
 * of its threads a *span* of neighbouring pixels, which share their loads. */
namespace cudafilters::internal
{
constexpr int Span = 8;
constexpr int TileWidth = 128;
constexpr int TileHeight = 16;
constexpr int TileThreads = TileWidth * TileHeight / Span;

inline Tiling
TilesOf(const View & output, int width = TileWidth, int depth = 1)
{
  return { output.region.Size(), { width, TileHeight, depth } };
}

/** The tile width for FillTableByColumns. A narrower tile leaves room for the halo, so that the threads fill the table
 * in one round instead of two. It is chosen if it adds no more than the share `extraTiles` to the number of tiles. */
inline int
TileWidthFor(const View & output, int radius, double extraTiles)
{
  const std::int64_t narrow = TileWidth - RoundUp(2 * radius, Span);
  const std::int64_t width = output.region.Size().x;
  const auto tiles = [width](std::int64_t tileWidth) { return static_cast<double>(DivideUp(width, tileWidth)); };
  return narrow > 0 && tiles(narrow) <= (1 + extraTiles) * tiles(TileWidth) ? narrow : TileWidth;
}

/** Odd, so that the rows of a table in shared memory start in different banks. */
constexpr int
TablePitch(int taps)
{
  return (TileWidth + taps - 1) | 1;
}

constexpr std::size_t
TableBytes(int taps, int rows = TileHeight)
{
  return sizeof(double) * TablePitch(taps) * rows;
}

using SpanValues = double[Span];

/** A *terms* class says how a sample is added to each sum of a span. This one adds weighted samples, tap by tap. */
struct WeightedSums
{
  const double * weights;
  SpanValues     sums{};

  __device__ void
  Fold(std::int64_t tap, const double * samples)
  {
    const double weight = weights[tap];
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      sums[i] += weight * samples[i];
    }
  }
};

struct PlainSums
{
  SpanValues sums{};

  __device__ void
  Fold(std::int64_t /*tap*/, const double * samples)
  {
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      sums[i] += samples[i];
    }
  }
};

/** Folds taps [firstTap, firstTap + taps) into the sums of a span, in order, keeping the samples in
 * registers. `load(first, count, samples)` supplies up to a span of samples; tap t of the span's
 * pixel i takes sample t + i. */
template <typename TLoad, typename TTerms>
__device__ __forceinline__ void
Slide(int taps, TLoad load, TTerms & terms, std::int64_t firstTap = 0)
{
  double window[2 * Span]{};
  load(0, Span, window);
  for (int done = 0; done < taps; done += Span)
  {
    load(done + Span, taps - done - 1, window + Span);
#pragma unroll
    for (int t = 0; t < Span; ++t)
    {
      if (done + t == taps)
      {
        return;
      }
      terms.Fold(firstTap + done + t, window + t);
    }
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      window[i] = window[i + Span];
    }
  }
}

/** The column of pixels through a point, which repeats its ends beyond the border. */
template <typename T>
class Column
{
public:
  __device__ Column(const Pixels & input, const Int3 & at)
    : m_Top(
        Opaque(reinterpret_cast<const std::byte *>(input.Row<T>(input.begin.y, input.Clamp(at).z) + input.Clamp(at).x)))
    , m_RowBytes(input.stride.y * sizeof(T))
    , m_Offset(at.y - input.begin.y)
    , m_Last(input.end.y - input.begin.y - 1)
  {}

  /** The pixel `dy` rows below the point. */
  __device__ T
  operator[](int dy) const
  {
    const unsigned int row = std::max(0, std::min(m_Offset + dy, m_Last));
    return __ldg(reinterpret_cast<const T *>(m_Top + row * m_RowBytes));
  }

  /** A span of samples from `first` on, of which only `count` matter. All loads go out before the first is used. */
  __device__ __forceinline__ void
  Read(int first, int count, double * samples) const
  {
    T pixels[Span];
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      pixels[i] = i < count ? (*this)[first + i] : T{};
    }
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      samples[i] = static_cast<double>(pixels[i]);
    }
  }

private:
  const std::byte * m_Top;
  std::size_t       m_RowBytes;
  int               m_Offset;
  int               m_Last;
};

/** The weighted sums of the span that runs down from `at`. */
template <typename T>
__device__ __forceinline__ WeightedSums
CorrelateColumn(const Pixels & input, const Int3 & at, const double * weights, int radius)
{
  WeightedSums    terms{ weights };
  const Column<T> column(input, at - Int3{ 0, radius });
  const auto      load = [&](int first, int count, double * samples) { column.Read(first, count, samples); };
  Slide(2 * radius + 1, load, terms);
  return terms;
}

/** Fills a table for a row filter of this radius: `makeSpan(at, values)` gives the span that runs down from `at`. */
template <typename TMakeSpan>
__device__ __forceinline__ void
FillTableByColumns(const Int3 & origin, int tileWidth, int radius, TMakeSpan makeSpan)
{
  const int width = tileWidth + 2 * radius;
  const int pitch = TablePitch(2 * radius + 1);
  for (int item = ThreadIndex(); item < 2 * width; item += TileThreads)
  {
    static_assert(TileHeight == 2 * Span);
    const Int3 offset = item < width ? Int3{ item, 0 } : Int3{ item - width, Span };
    SpanValues values;
    makeSpan(origin + offset - Int3{ radius }, values);
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      SharedMemory<double>()[(offset.y + i) * pitch + offset.x] = values[i];
    }
  }
}

/** Where a thread's span along x starts in the tile. Neighbouring threads take different rows. */
__device__ inline Int3
RowSpanOffset()
{
  return { ThreadIndex() / TileHeight * Span, ThreadIndex() % TileHeight };
}

/** Slides along the thread's row of the table, or one `rowShift` below it. */
template <typename TTerms>
__device__ __forceinline__ void
SlideAlongTable(int taps, int pitch, TTerms & terms, int rowShift = 0, std::int64_t firstTap = 0)
{
  const double * row = SharedMemory<double>() + (RowSpanOffset().y + rowShift) * pitch + RowSpanOffset().x;
  const auto     load = [row](int first, int count, double * samples) {
#pragma unroll
    for (int i = 0; i < Span; ++i)
      if (i < count)
        samples[i] = row[first + i];
  };
  Slide(taps, load, terms, firstTap);
}

/** Casts and stores the threads' spans along x, by way of the table so that stores coalesce. */
__device__ __forceinline__ void
StoreRowSpans(const SpanValues & values, const Pixels & output, const Int3 & origin, int tileWidth = TileWidth)
{
  constexpr int pitch = TablePitch(1);
  constexpr int rowsAtOnce = TileThreads / TileWidth;
  const Int3    own = RowSpanOffset();
  const Int3    offset{ ThreadIndex() % TileWidth, ThreadIndex() / TileWidth };
  const Int3    at = origin + offset;

  VisitPixelType(output.type, [&](auto zero) {
    using T = decltype(zero);
    T * table = SharedMemory<T>();
    __syncthreads();
#pragma unroll
    for (int i = 0; i < Span; ++i)
      table[own.y * pitch + own.x + i] = CastPixel<T>(values[i]);
    __syncthreads();
    T pixels[Span]{}; // All are read before any is stored, or each store would branch and wait.
#pragma unroll
    for (int i = 0; i < Span; ++i)
      pixels[i] = table[(offset.y + i * rowsAtOnce) * pitch + offset.x];
    T *       pixel = output.Row<T>(at.y, at.z) + at.x;
    const int rows = offset.x < tileWidth && output.HasColumn(at.x) ? output.end.y - at.y : 0;
#pragma unroll
    for (int i = 0; i < Span; ++i, pixel += rowsAtOnce * output.stride.y)
      if (i * rowsAtOnce < rows)
        *pixel = pixels[i];
  });
}

/** A window of any size, cut into pieces whose samples fit a table. */
struct Window
{
  Int3 radius;
  int  pieceWidth;
  int  pieceHeight;

  /** Sums run along x first, so a piece is either whole rows or a part of one row. */
  explicit Window(const Extent & windowRadius)
    : radius(Convert<int>(windowRadius))
  {
    constexpr int widest = 255;
    static_assert(TableBytes(widest) <= DefaultSharedBytes);
    const Int3 size = WindowSize(radius);
    pieceWidth = std::min(size.x, widest);
    const auto rowsThatFit = static_cast<int>(DefaultSharedBytes / TableBytes(pieceWidth, 1));
    pieceHeight = pieceWidth < size.x ? 1 : std::min(size.y, rowsThatFit - TileHeight + 1);
  }

  std::size_t
  SharedBytes() const
  {
    return TableBytes(pieceWidth, TileHeight + pieceHeight - 1);
  }
};

/** Folds a whole clamped window into each thread's span along x, in ITK's order. */
template <typename T, typename TTerms>
__device__ __forceinline__ void
FoldWindow(const Pixels & input, const Int3 & origin, const Window & window, TTerms & terms)
{
  const Int3 size = WindowSize(window.radius);
  const int  pitch = TablePitch(window.pieceWidth);
  for (Int3 piece{}; piece.z < size.z; ++piece.z)
  {
    for (piece.y = 0; piece.y < size.y; piece.y += window.pieceHeight)
    {
      for (piece.x = 0; piece.x < size.x; piece.x += window.pieceWidth)
      {
        const int taps = std::min(window.pieceWidth, size.x - piece.x);
        const int rows = std::min(window.pieceHeight, size.y - piece.y);
        const int width = TileWidth + taps - 1;
        const int height = TileHeight + rows - 1;
        __syncthreads();
        for (int item = ThreadIndex(); item < width * DivideUp(height, Span); item += TileThreads)
        {
          const Int3 offset{ item % width, item / width * Span };
          SpanValues samples;
          Column<T>(input, origin - window.radius + piece + offset).Read(0, height - offset.y, samples);
#pragma unroll
          for (int i = 0; i < Span; ++i)
          {
            if (offset.y + i < height)
            {
              SharedMemory<double>()[(offset.y + i) * pitch + offset.x] = samples[i];
            }
          }
        }
        __syncthreads();
        for (int row = 0; row < rows; ++row)
        {
          SlideAlongTable(
            taps, pitch, terms, row, (std::int64_t{ piece.z } * size.y + piece.y + row) * size.x + piece.x);
        }
      }
    }
  }
}
} // namespace cudafilters::internal

#endif
