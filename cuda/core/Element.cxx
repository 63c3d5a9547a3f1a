#include "cuda/core/Element.h"

namespace cudafilters::internal
{
Element::Element(const Extent & radius, std::vector<std::uint8_t> mask)
  : m_Radius(radius)
  , m_Mask(std::move(mask))
{
  if (std::find(m_Mask.begin(), m_Mask.end(), 0) == m_Mask.end())
  {
    m_Mask.clear();
  }
}

std::int64_t
Element::Count() const
{
  return Volume(WindowSize(m_Radius)) - std::count(m_Mask.begin(), m_Mask.end(), 0);
}

Element
Element::Reflected() const
{
  return { m_Radius, { m_Mask.rbegin(), m_Mask.rend() } };
}

std::vector<Run>
Element::RunsAlong(int axis) const
{
  const Extent size = WindowSize(m_Radius);
  const Extent stride{ 1, size.x, size.x * size.y };
  Extent       lines = size;
  lines[axis] = 1;

  std::vector<Run> runs;
  ForEachIndex({ {}, lines }, [&](Index index) {
    const std::int64_t start = index.x + index.y * stride.y + index.z * stride.z;
    bool               inRun = false;
    for (; index[axis] < size[axis]; ++index[axis])
    {
      const bool member = IsBox() || m_Mask[start + index[axis] * stride[axis]] != 0;
      if (member && inRun)
      {
        ++runs.back().length;
      }
      else if (member)
      {
        runs.push_back({ Convert<int>(index - m_Radius), 1 });
      }
      inRun = member;
    }
  });
  return runs;
}
} // namespace cudafilters::internal
