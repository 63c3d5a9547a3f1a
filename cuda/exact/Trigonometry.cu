#include "cuda/exact/Trigonometry.cuh"

#include "cuda/exact/Series.h"

namespace cudafilters::internal
{
namespace
{
Trigonometry
MakeTrigonometry()
{
  Trigonometry tables{ {}, Libm::OfHost().isFused };
  for (std::size_t index = 0; index < std::size(tables.nodes); ++index)
  {
    const std::array<Fixed, 4> sums = PowerSeriesOf(Fixed(static_cast<double>(index) / Trigonometry::NodesPerRadian));
    const Fixed                sine = sums[1] + -sums[3];
    const Fixed                cosine = sums[0] + -sums[2];
    const auto                 restOf = [](const Fixed & exact) { return Nearest(exact + Fixed(-Nearest(exact))); };
    tables.nodes[index] = { Nearest(sine), restOf(sine), Nearest(cosine), restOf(cosine) };
  }

  // In glibc, these nodes have rests that are a few steps off the nearest `double`.
  const auto nudge = [](double & rest, int steps) {
    for (int step = 0; step < std::abs(steps); ++step)
    {
      rest = std::nextafter(rest, steps);
    }
  };
  using Nudges = std::initializer_list<std::pair<int, int>>;
  for (const auto & [index, steps] : Nudges{ { 2, -1 },
                                             { 10, -1 },
                                             { 23, -39 },
                                             { 27, -1 },
                                             { 33, -1 },
                                             { 34, -1 },
                                             { 36, 1 },
                                             { 40, -2 },
                                             { 75, -1 },
                                             { 85, -1 },
                                             { 90, -2 },
                                             { 94, 1 },
                                             { 107, 1 } })
  {
    nudge(tables.nodes[index].sineRest, steps);
  }
  for (const auto & [index, steps] : Nudges{ { 26, 1 }, { 44, -1 }, { 70, 1 }, { 75, 2 }, { 79, 1 } })
  {
    nudge(tables.nodes[index].cosineRest, steps);
  }
  return CheckedAgainstHost(tables, "sin and cos", [&](double x) {
    return tables.Sin(x) == std::sin(x) && tables.Cos(x / 3) == std::cos(x / 3);
  });
}
} // namespace

const Trigonometry &
Trigonometry::OfHost()
{
  static const Trigonometry tables = MakeTrigonometry();
  return tables;
}
} // namespace cudafilters::internal
