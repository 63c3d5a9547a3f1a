#ifndef cudafilters_Slabs_cuh
#define cudafilters_Slabs_cuh

#include "cuda/morphology/Stack.cuh"

/** Packs 32 slabs of rows into the bits of one, and unpacks them again. */
namespace cudafilters::internal::slabs
{
using Word = std::uint32_t;

constexpr int Slabs = 32;
constexpr int WarpsPerBlock = 4;
constexpr int Threads = WarpsPerBlock * WarpSize;

/** The slabs whose loads a thread has in flight at once. */
constexpr int Batch = 8;

template <typename TBits>
using SlabStack = Stack<SpreadPixels<TBits>, 1, Batch>;

template <typename TBits>
struct Labels
{
  Register<TBits> foreground;
  Register<TBits> background;

  /** The bits to compare with the foreground value. They leave out the sign if that value is a floating-point zero. */
  Register<TBits> significant;

  TBits boundary;
  Word  complement;

  __device__ bool
  IsForeground(Register<TBits> pixel) const
  {
    return ((pixel ^ foreground) & significant) == 0;
  }
};

using WordStack = Stack<SpreadPixels<Word>, 1>;

__device__ Int3
PlaceOfThread(const Tiling & tiling)
{
  return tiling.Origin() + Int3{ ThreadIndex() % WarpSize, ThreadIndex() / WarpSize };
}

template <typename TBits>
__global__ void
__launch_bounds__(Threads) PackKernel(Pixels input, Pixels packed, Tiling tiling, int slabRows, Labels<TBits> labels)
{
  const Int3 at = packed.begin + PlaceOfThread(tiling);
  if (!packed.Has(at))
  {
    return;
  }
  WordStack::Items words{
    { { labels.complement }, { labels.complement }, { labels.complement }, { labels.complement } }
  };
#pragma unroll
  for (int first = 0; first < Slabs; first += Batch)
  {
    typename SlabStack<TBits>::Items pixels;
    SlabStack<TBits>(input, at + Int3{ 0, first * slabRows }, slabRows).Load(input, pixels, labels.boundary);
#pragma unroll
    for (int k = 0; k < Batch; ++k)
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        if (labels.IsForeground(pixels[0][i][k]))
        {
          words[0][i][0] ^= Word{ 1 } << (first + k);
        }
      }
  }
  WordStack(packed, at).Store(packed, words);
}

/** A set bit makes foreground. Otherwise foreground becomes background, and other labels stay. */
template <typename TBits>
__global__ void
__launch_bounds__(Threads, 8)
  UnpackKernel(Pixels packed, Pixels input, Pixels output, Tiling tiling, Labels<TBits> labels)
{
  const Int3 at = PlaceOfThread(tiling);
  if (!packed.Has(at))
  {
    return;
  }
  WordStack::Items words;
  WordStack(packed, at).Load(packed, words, 0);
  const int slabRows = packed.end.y;
#pragma unroll 1
  for (int first = 0; first < Slabs; first += Batch)
  {
    const Int3                       top = at + Int3{ 0, first * slabRows };
    typename SlabStack<TBits>::Items pixels;
    SlabStack<TBits>(input, top, slabRows).Load(input, pixels, 0);
#pragma unroll
    for (int i = 0; i < QuadSize; ++i)
#pragma unroll
      for (int k = 0; k < Batch; ++k)
      {
        Register<TBits> & pixel = pixels[0][i][k];
        pixel = labels.IsForeground(pixel) ? labels.background : pixel;
        pixel = ((words[0][i][0] ^ labels.complement) >> first & 1U << k) != 0 ? labels.foreground : pixel;
      }
    SlabStack<TBits>(output, top, slabRows).Store(output, pixels);
  }
}

/** The rest is for images of bytes in aligned quads. It works on a thread's four pixels in one word. */
using ByteStack = Stack<OneQuad<std::uint8_t>, 1, Batch>;
using WordQuad = Stack<OneQuad<Word>, 1>;

constexpr Word EachByte = 0x01010101;

__device__ inline Int3
PlaceOfQuad(const Tiling & tiling)
{
  return tiling.Origin() + Int3{ ThreadIndex() % WarpSize * QuadSize, ThreadIndex() / WarpSize };
}

/** One in each byte that is foreground, and zero in the others. */
__device__ inline Word
ForegroundOf(Word pixels, const Labels<std::uint8_t> & labels)
{
  constexpr Word lowBits = 0x7F * EachByte;
  const Word     differing = pixels ^ labels.foreground * EachByte;
  return ~(((differing & lowBits) + lowBits) | differing) >> 7 & EachByte;
}

/** Byte j of word i changes places with byte i of word j. */
__device__ inline Quad<Word>
TransposeBytes(const Quad<Word> & quad)
{
  const auto & words = quad.values;
  const Word   low[] = { __byte_perm(words[0], words[1], 0x5140), __byte_perm(words[2], words[3], 0x5140) };
  const Word   high[] = { __byte_perm(words[0], words[1], 0x7362), __byte_perm(words[2], words[3], 0x7362) };
  return { { __byte_perm(low[0], low[1], 0x5410),
             __byte_perm(low[0], low[1], 0x7632),
             __byte_perm(high[0], high[1], 0x5410),
             __byte_perm(high[0], high[1], 0x7632) } };
}

static __global__ void
__launch_bounds__(Threads)
  PackBytesKernel(Pixels input, Pixels packed, Tiling tiling, int slabRows, Labels<std::uint8_t> labels)
{
  const Int3 at = packed.begin + PlaceOfQuad(tiling);
  if (!packed.Has(at))
  {
    return;
  }
  ByteStack::Items pixels[QuadSize];
#pragma unroll
  for (int batch = 0; batch < QuadSize; ++batch)
  {
    ByteStack(input, at + Int3{ 0, batch * Batch * slabRows }, slabRows).Load(input, pixels[batch], labels.boundary);
  }
  Quad<Word> batches{ { labels.complement, labels.complement, labels.complement, labels.complement } };
#pragma unroll
  for (int slab = 0; slab < Slabs; ++slab)
  {
    batches.values[slab / Batch] ^= ForegroundOf(pixels[slab / Batch][0][0][slab % Batch].values[0], labels)
                                    << slab % Batch;
  }
  WordQuad(packed, at).Store(packed, { { { TransposeBytes(batches) } } });
}

static __global__ void
__launch_bounds__(Threads)
  UnpackBytesKernel(Pixels packed, Pixels input, Pixels output, Tiling tiling, Labels<std::uint8_t> labels)
{
  const Int3 at = PlaceOfQuad(tiling);
  if (!packed.Has(at))
  {
    return;
  }
  const int        slabRows = packed.end.y;
  ByteStack::Items pixels[QuadSize];
#pragma unroll
  for (int batch = 0; batch < QuadSize; ++batch)
  {
    ByteStack(input, at + Int3{ 0, batch * Batch * slabRows }, slabRows).Load(input, pixels[batch], 0);
  }
  const Quad<Word> batches = TransposeBytes(Quad<Word>::Load(packed, at, 0));
  const auto       paint = [](Word bytes, Word ones, Word value) { return (bytes & ~(0xFF * ones)) | value * ones; };
#pragma unroll
  for (int batch = 0; batch < QuadSize; ++batch)
  {
#pragma unroll
    for (int k = 0; k < Batch; ++k)
    {
      Word & bytes = pixels[batch][0][0][k].values[0];
      bytes = paint(bytes, ForegroundOf(bytes, labels), labels.background);
      bytes = paint(bytes, (batches.values[batch] ^ labels.complement) >> k & EachByte, labels.foreground);
    }
    ByteStack(output, at + Int3{ 0, batch * Batch * slabRows }, slabRows).Store(output, pixels[batch]);
  }
}
} // namespace cudafilters::internal::slabs

#endif
