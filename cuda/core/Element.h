#ifndef cudafilters_Element_h
#define cudafilters_Element_h

#include "cuda/core/Geometry.h"

#include <vector>

namespace cudafilters::internal
{
/** Consecutive offsets along one axis. */
struct Run
{
  Int3 first;
  int  length;
};

/** A flat structuring element: a set of offsets within a radius. */
class Element
{
public:
  /** A box. */
  explicit Element(const Extent & radius)
    : m_Radius(radius)
  {}

  /** `mask` is nonzero for the members, in memory order. */
  Element(const Extent & radius, std::vector<std::uint8_t> mask);

  const Extent &
  Radius() const
  {
    return m_Radius;
  }

  bool
  IsBox() const
  {
    return m_Mask.empty();
  }

  bool
  HasCenter() const
  {
    return IsBox() || m_Mask[m_Mask.size() / 2] != 0;
  }

  /** Nonzero for the members, in memory order. It is empty if the element is a box. */
  const std::vector<std::uint8_t> &
  Mask() const
  {
    return m_Mask;
  }

  std::int64_t
  Count() const;

  Element
  Reflected() const;

  /** The members, as runs that are as long as possible. */
  std::vector<Run>
  RunsAlong(int axis) const;

private:
  Extent                    m_Radius;
  std::vector<std::uint8_t> m_Mask;
};
} // namespace cudafilters::internal

#endif
