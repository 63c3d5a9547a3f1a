#ifndef cudafilters_Table_cuh
#define cudafilters_Table_cuh

#include "cuda/morphology/Dilation.cuh"
#include "cuda/morphology/TableProgram.h"

/** A thread's parts of the images that a TableProgram works on. */
namespace cudafilters::internal
{
/** A thread's rows of four words. */
template <typename TWord>
struct Patch
{
  Quad<TWord> rows[RowsPerWarp];

  __device__ TWord &
  operator()(int row, int i)
  {
    return rows[row].values[i];
  }

  /** Calls `function(row, i)` for every word. */
  template <typename TFunction>
  __device__ static void
  ForEach(TFunction function)
  {
#pragma unroll
    for (int row = 0; row < RowsPerWarp; ++row)
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        function(row, i);
      }
  }
};

/** A thread's position in the table. Its words lie a warp apart, so no shift causes a bank conflict. A shift beyond the
 * end of a row reads unrelated words, but those reach only the halo, whose results are discarded. */
template <typename TLanes>
class TableCursor
{
public:
  using Word = typename TLanes::Word;

  __device__ TableCursor(int firstRow, int lane)
    : m_Row(SharedMemory<Word>() + firstRow * TableWidth)
    , m_Lane(lane)
  {}

  __device__ void
  Fold(Patch<Word> & patch, const Int3 & shift) const
  {
    patch.ForEach(
      [&, words = At(shift)](int row, int i) { patch(row, i) = TLanes::Max(patch(row, i), words(row, i)); });
  }

  __device__ void
  Fold(Patch<Word> & patch, const TableOperand & shifts) const
  {
    if (shifts.height == 1)
    {
      Fold(patch, shifts.offset);
    }
    else if (shifts.height == 2)
    {
      patch.ForEach([&, words = At(shifts.offset)](int row, int i) {
        patch(row, i) = TLanes::Max(patch(row, i), words(row, i), words(row + 1, i));
      });
    }
    else
    {
      FoldTall(patch, shifts);
    }
  }

  /** Every thread of the block must call this. With `VQuads`, the patch's words lie side by side. */
  template <bool VQuads = false>
  __device__ void
  Replace(Patch<Word> & patch) const
  {
    __syncthreads();
    if constexpr (VQuads)
    {
#pragma unroll
      for (int row = 0; row < RowsPerWarp; ++row)
      {
        reinterpret_cast<Quad<Word> *>(m_Row + row * TableWidth)[m_Lane] = patch.rows[row];
      }
    }
    else
    {
      patch.ForEach([&, words = At({})](int row, int i) { words(row, i) = patch(row, i); });
    }
    __syncthreads();
  }

private:
  struct Words
  {
    Word * first;

    __device__ Word &
    operator()(int row, int i) const
    {
      return first[row * TableWidth + i * WarpSize];
    }
  };

  __device__ Words
  At(const Int3 & shift) const
  {
    return { m_Row + m_Lane + shift.y * TableWidth + shift.x };
  }

  /** Each of the patch's rows takes the table's middle rows, and some of the three above and the three below them. */
  __device__ void
  FoldTall(Patch<Word> & patch, const TableOperand & shifts) const
  {
    static_assert(RowsPerWarp == 4);
    const Words above = At(shifts.offset);
    const Words below = At(shifts.offset + Int3{ 0, shifts.height });
    Word        middle[QuadSize]{};
#pragma unroll 2
    for (int row = RowsPerWarp - 1; row < shifts.height; ++row)
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        middle[i] = TLanes::Max(middle[i], above(row, i));
      }
#pragma unroll
    for (int i = 0; i < QuadSize; ++i)
    {
      const Word upper = TLanes::Max(above(1, i), above(2, i), middle[i]);
      const Word lower = TLanes::Max(middle[i], below(0, i), below(1, i));
      patch(0, i) = TLanes::Max(patch(0, i), above(0, i), upper);
      patch(1, i) = TLanes::Max(patch(1, i), upper, below(0, i));
      patch(2, i) = TLanes::Max(patch(2, i), above(2, i), lower);
      patch(3, i) = TLanes::Max(patch(3, i), lower, below(2, i));
    }
  }

  Word * m_Row;
  int    m_Lane;
};

/** A thread's part of the column, as it comes from the input. */
template <typename TLanes, bool VQuads>
class TableColumn
{
public:
  using Bits = typename TLanes::Bits;
  using Planes = Stack<std::conditional_t<VQuads, OneQuad<Bits>, SpreadPixels<Bits>>, RowsPerWarp, TLanes::Count>;

  TableColumn() = default;

  /** `corner` is that of the warp. */
  __device__ TableColumn(const Pixels & input, const Int3 & corner, int laneRows)
    : m_Planes(input, corner + Int3{ ThreadIndex() % WarpSize * (VQuads ? QuadSize : 1) }, laneRows)
  {}

  __device__ void
  TakeIn(const Pixels & input, const Dilation<TLanes> & dilation, int dz)
  {
    typename Planes::Items pixels;
    m_Planes.Load(input, pixels, dilation.boundary, dz);
    m_Words.ForEach([&](int row, int i) {
      if constexpr (VQuads)
      {
        m_Words(row, i) = TLanes::Max(m_Words(row, i), dilation.lanes.ToWords(pixels[row][0]).values[i]);
      }
      else
      {
        m_Words(row, i) = TLanes::Max(m_Words(row, i), dilation.lanes.ToWord(pixels[row][i]));
      }
    });
  }

  __device__ void
  CopyTo(const TableCursor<TLanes> & table)
  {
    table.template Replace<VQuads>(m_Words);
  }

private:
  Planes                       m_Planes;
  Patch<typename TLanes::Word> m_Words{};
};
} // namespace cudafilters::internal

#endif
