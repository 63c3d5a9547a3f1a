#ifndef cudafilters_Dilation_cuh
#define cudafilters_Dilation_cuh

#include "cuda/device/Keys.cuh"
#include "cuda/device/Tiles.cuh"
#include "cuda/morphology/Stack.cuh"

/** What the kernels for flat elements share. */
namespace cudafilters::internal
{
/** Reads a NaN as the finite NeutralValue, since ITK's BASIC algorithm ignores it. */
template <typename TBits>
struct LanesWithoutNan : KeyLanes<TBits>
{
  using Word = typename KeyLanes<TBits>::Word;

  /** The key of the neutral infinity. The keys of NaNs lie within this distance of either end. Zero for integers. */
  Word nanKeys;

  __device__ Word
  ToWord(const Register<TBits> (&pixels)[1]) const
  {
    return WithoutNan(KeyLanes<TBits>::ToWord(pixels));
  }

  __device__ Quad<Word>
  ToWords(const RawQuad<TBits> (&rows)[1]) const
  {
    const Quad<Word> keys = KeyLanes<TBits>::ToWords(rows);
    return {
      { WithoutNan(keys.values[0]), WithoutNan(keys.values[1]), WithoutNan(keys.values[2]), WithoutNan(keys.values[3]) }
    };
  }

private:
  __device__ Word
  WithoutNan(Word key) const
  {
    return key - nanKeys > ~Word{} - 2 * nanKeys ? nanKeys + 1 : key;
  }
};

template <typename TLanes>
struct Dilation
{
  TLanes                lanes;
  typename TLanes::Bits boundary;

  /** The key that results start from. Zero for integers. */
  typename TLanes::Word floor;
};
} // namespace cudafilters::internal

#endif
