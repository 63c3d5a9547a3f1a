#ifndef cudafilters_Window_cuh
#define cudafilters_Window_cuh

#include "cuda/linear/Sliding.cuh"

namespace cudafilters::internal
{
/** A window of any size, cut into pieces whose samples fit shared memory. There they lie row by row. */
struct Window
{
  static constexpr int MostSamples = 5120;
  static constexpr int WidestPiece = MostSamples / Span - MostTileThreads - 1;

  Int3      radius;
  int       pieceWidth;
  TileWidth tile;

  /** Odd, so that rows start in different banks. */
  int pitch;
  int pieceHeight;

  /** Sums run along x first, so a piece is either whole rows or a part of one row. */
  Window(const Int3 & windowRadius, const TileWidth & tileWidth)
    : radius(windowRadius)
    , pieceWidth(std::min(WindowSize(radius).x, +WidestPiece))
    , tile(tileWidth)
    , pitch((tile.outputs + pieceWidth - 1) | 1)
    , pieceHeight(pieceWidth < WindowSize(radius).x ? 1
                                                    : std::min(WindowSize(radius).y, MostSamples / pitch - Span + 1))
  {}

  Window(const Int3 & windowRadius, const View & output)
    : Window(windowRadius, TileWidth(output, std::min(2 * windowRadius.x, WidestPiece - 1)))
  {}

  std::size_t
  SharedBytes() const
  {
    return std::max(sizeof(double) * pitch * (Span + pieceHeight - 1), TableBytes(tile.outputs));
  }

  /** Folds a whole clamped window into each thread's span along x, in ITK's order. */
  template <typename TTerms>
  __device__ __forceinline__ void
  Fold(const Pixels & input, const Int3 & origin, TTerms & terms) const
  {
    const Int3 size = WindowSize(radius);
    for (Int3 piece{}; piece.z < size.z; ++piece.z)
    {
      for (piece.y = 0; piece.y < size.y; piece.y += pieceHeight)
      {
        for (piece.x = 0; piece.x < size.x; piece.x += pieceWidth)
        {
          const int taps = std::min(pieceWidth, size.x - piece.x);
          const int rows = std::min(pieceHeight, size.y - piece.y);
          __syncthreads();
          VisitPixelType(input.type, [&](auto zero) {
            Load<decltype(zero)>(input, origin - radius + piece, tile.outputs + taps - 1, Span + rows - 1);
          });
          __syncthreads();
#pragma unroll 1
          for (int row = 0; row < rows && ThreadIndex() < tile.outputs; ++row)
          {
            const double * samples = SharedMemory<double>() + (RowSpanOffset().y + row) * pitch + RowSpanOffset().x;
            const auto     read = [samples](int first, int /*count*/) { return samples + first; };
            Slide(taps, read, terms, (std::int64_t{ piece.z } * size.y + piece.y + row) * size.x + piece.x);
          }
        }
      }
    }
  }

private:
  template <typename T>
  __device__ void
  Load(const Pixels & input, const Int3 & corner, int width, int height) const
  {
    constexpr int together = 10;
#pragma unroll 1
    for (int x = ThreadIndex(); x < width; x += ThreadCount())
    {
      const Column<T> column(input, corner + Int3{ x });
#pragma unroll 1
      for (int first = 0; first < height; first += together)
      {
        // The last rows overlap the ones before, which spares a test for each.
        const int top = std::min(first, height - together);
#pragma unroll
        for (int i = 0; i < together; ++i)
        {
          SharedMemory<double>()[(top + i) * pitch + x] = static_cast<double>(column[top + i]);
        }
      }
    }
  }
};

/** LaunchOnTiles for a kernel that takes a Window before `arguments`. */
template <typename TKernel, typename... TArguments>
void
LaunchOnWindows(TKernel kernel, const Operands & operands, const Extent & radius, const TArguments &... arguments)
{
  const Window window(Convert<int>(radius), operands.output);
  LaunchOnTiles(kernel,
                operands,
                { window.tile.outputs, Span, 1 },
                window.tile.threads,
                window.SharedBytes(),
                window,
                arguments...);
}
} // namespace cudafilters::internal

#endif
