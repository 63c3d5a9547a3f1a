#ifndef cudafilters_Connectivity_h
#define cudafilters_Connectivity_h

#include "cuda/core/Geometry.h"

namespace cudafilters::internal
{
enum class Connectivity : std::uint8_t
{
  Faces, ///< 4 or 6 neighbours.
  Full,  ///< 8 or 26.
  Edges  ///< 8 or 18. ITK lacks it, and only the components and the watershed take it.
};

constexpr Connectivity
ToConnectivity(bool isFull)
{
  return isFull ? Connectivity::Full : Connectivity::Faces;
}

/** The 3x3x3 offsets around a pixel, its own included. The numbers of opposite directions add up to 26. */
constexpr int DirectionCount = 27;

constexpr Int3
DirectionAt(int number)
{
  return { number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1 };
}

constexpr int
NumberOfDirection(const Int3 & direction)
{
  return direction.x + 3 * direction.y + 9 * direction.z + DirectionCount / 2;
}

constexpr bool
IsNeighbor(const Int3 & direction, Connectivity connectivity)
{
  const int axes = direction.x * direction.x + direction.y * direction.y + direction.z * direction.z;
  return axes > 0 && axes <= (connectivity == Connectivity::Faces ? 1 : connectivity == Connectivity::Edges ? 2 : 3);
}
} // namespace cudafilters::internal

#endif
