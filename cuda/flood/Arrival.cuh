#ifndef cudafilters_Arrival_cuh
#define cudafilters_Arrival_cuh

#include "cuda/labels/Neighbors.cuh"

/** What the watershed keeps for each pixel. */
namespace cudafilters::internal
{
/** When ITK takes a pixel from its queues: at which level of the flood, and in which generation of that level's queue.
 */
template <typename TLevel>
struct Time
{
  TLevel       level;
  unsigned int generation;

  constexpr bool
  operator<(const Time & other) const
  {
    return level < other.level || (level == other.level && generation < other.generation);
  }

  constexpr bool
  operator==(const Time & other) const
  {
    return level == other.level && generation == other.generation;
  }
};

/** A Time in one word for atomics, and whether a line stops the flood at this pixel. */
struct Arrival
{
  static constexpr unsigned int BeforeAll = 0;
  static constexpr unsigned int First = 1;
  static constexpr unsigned int Never = ~0U >> 1;

  Wide bits;

  /** A level of up to 32 bits is stored itself. A 64-bit level does not fit, so `level` is then the index of a pixel
   * that has this grey value. */
  static constexpr Arrival
  At(unsigned int level, unsigned int generation)
  {
    return { Wide{ level } << 32 | generation << 1 };
  }

  static constexpr Arrival
  Unreached()
  {
    return At(~0U, Never);
  }

  constexpr unsigned int
  Level() const
  {
    return static_cast<unsigned int>(bits >> 32);
  }

  constexpr unsigned int
  Generation() const
  {
    return static_cast<unsigned int>(bits) >> 1;
  }

  constexpr bool
  IsBlocked() const
  {
    return (bits & 1) != 0;
  }

  constexpr Arrival
  Blocked(bool isBlocked) const
  {
    return { (bits & ~Wide{ 1 }) | (isBlocked ? 1 : 0) };
  }

  /** The arrival as the neighbours see it: a pixel on a watershed line never passes the flood on. */
  constexpr Arrival
  Passed() const
  {
    return IsBlocked() ? Unreached() : *this;
  }
};

/** Where a pixel's flood comes from. It is one word, since others read it while it is written. */
struct Lineage
{
  static constexpr Pixel Unknown = std::numeric_limits<Pixel>::max();
  static constexpr Pixel NoBasin = -1;
  static constexpr Pixel Line = -2;

  Wide bits;

  static constexpr Lineage
  Of(Pixel source, Pixel basin)
  {
    return { Wide{ static_cast<unsigned int>(source) } << 32 | static_cast<unsigned int>(basin) };
  }

  static constexpr Lineage
  Stale()
  {
    return Of(Unknown, NoBasin);
  }

  static constexpr Pixel
  SourceOfMarker(Pixel marker)
  {
    return std::numeric_limits<Pixel>::min() + marker;
  }

  static constexpr Pixel
  MarkerOfSource(Pixel source)
  {
    return source - std::numeric_limits<Pixel>::min();
  }

  /** The nearest ancestor that was flooded at a lower level. If there is none, this is the marker's SourceOfMarker, a
   * negative number that sorts as the markers lie in memory. */
  constexpr Pixel
  Source() const
  {
    return static_cast<Pixel>(bits >> 32);
  }

  /** The index of the marker pixel whose label this pixel gets, or else NoBasin or Line. */
  constexpr Pixel
  Basin() const
  {
    return static_cast<Pixel>(bits);
  }

  constexpr bool
  IsStale() const
  {
    return Source() == Unknown;
  }
};
} // namespace cudafilters::internal

#endif
