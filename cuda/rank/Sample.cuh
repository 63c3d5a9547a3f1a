#ifndef cudafilters_Sample_cuh
#define cudafilters_Sample_cuh

#include "cuda/device/Keys.cuh"

namespace cudafilters::internal::sets
{
/** The position of a sample that no window holds. */
constexpr unsigned int Nowhere = 0xFFFF;

/** A key with its position in the tile, in one integer where both fit. Positions break ties, so that padding stays
 * behind samples of the highest key. */
template <typename TBits>
struct Sample
{
  std::conditional_t<sizeof(TBits) <= 2, std::uint32_t, std::uint64_t> word;

  __device__ static Sample
  Of(TBits key, unsigned int position)
  {
    return { decltype(word){ key } << 16 | position };
  }
  __device__ TBits
  Key() const
  {
    return static_cast<TBits>(word >> 16);
  }
  __device__ unsigned int
  Position() const
  {
    return word & Nowhere;
  }
  __device__ bool
  operator<(const Sample & other) const
  {
    return word < other.word;
  }
};

template <>
struct Sample<std::uint64_t>
{
  std::uint32_t high;
  std::uint32_t low;
  std::uint32_t position;

  __device__ static Sample
  Of(std::uint64_t key, unsigned int position)
  {
    return { static_cast<std::uint32_t>(key >> 32), static_cast<std::uint32_t>(key), position };
  }
  __device__ std::uint64_t
  Key() const
  {
    return std::uint64_t{ high } << 32 | low;
  }
  __device__ unsigned int
  Position() const
  {
    return position;
  }
  __device__ bool
  operator<(const Sample & other) const
  {
    return Key() < other.Key() || (Key() == other.Key() && position < other.position);
  }
};
} // namespace cudafilters::internal::sets

#endif
