// The questions about the labels' shapes, which need only their runs.
#include "cuda/device/Stencil.cuh"
#include "cuda/device/Tally.cuh"
#include "cuda/exact/Libm.cuh"
#include "cuda/measure/Groups.cuh"

namespace cudafilters::internal
{
namespace
{
/** How far a label reaches from the image's upper faces and from its lower ones, so that both only rise. */
struct Reaches
{
  Int3 down;
  Int3 up;
};

void
EnqueueBoxes(const LabelSessionState & state, const Batch & batch, Reaches * boxes)
{
  const Groups       groups = state.groups;
  const unsigned int first = state.RunsOf(batch).first;
  FillItems(state.operands.stream, { batch.count }, boxes, {});
  ForEachItem(state.operands.stream, { state.RunsOf(batch).second }, [=] __device__(std::int64_t item) {
    const auto run = static_cast<unsigned int>(first + item);
    const Int3 at = groups.unravel(groups.runs[run]);
    const Int3 end = at + Int3{ groups.LengthOf(run), 1, 1 };
    Reaches &  box = boxes[groups.GroupOfRun(batch, run)];
#pragma unroll
    for (int axis = 0; axis < 3; ++axis)
    {
      RaiseTo(&box.down[axis], groups.size[axis] - at[axis]);
      RaiseTo(&box.up[axis], end[axis]);
    }
  });
}

template <typename TBits>
void
EnqueueIntercepts(const LabelSessionState & state, int dimension, const Batch & batch, Intercepts * answers)
{
  constexpr Wide     kinds = std::tuple_size_v<Intercepts>;
  const Groups       groups = state.groups;
  const auto *       labels = reinterpret_cast<const TBits *>(groups.labels.data);
  const unsigned int first = state.RunsOf(batch).first;
  const int          depth = dimension - 2;
  FillItems(state.operands.stream, { batch.count }, answers, {});
  TallyItems<Wide>(state.operands.stream,
                   state.RunsOf(batch).second,
                   ArrayTotals<Wide>{ reinterpret_cast<Wide *>(answers) },
                   [=] __device__(std::int64_t item, const Tally<Wide, ArrayTotals<Wide>> & tally) {
                     const auto          run = static_cast<unsigned int>(first + item);
                     const TBits * const own = labels + groups.runs[run];
                     const Int3          at = groups.unravel(groups.runs[run]);
                     const int           length = groups.LengthOf(run);
                     const Wide          key = groups.GroupOfRun(batch, run) * kinds + 1;
                     tally.Add(key + 1, 2);
                     for (int z = -depth; z <= depth; ++z)
                     {
                       for (int y = -1; y <= 1; y += z == 0 ? 2 : 1)
                       {
                         // The pixels across from the run, and then those a step before and after them.
                         int straight = length;
                         int slanted = 2 * length;
                         if (at.y + y >= 0 && at.y + y < groups.size.y && at.z + z >= 0 && at.z + z < groups.size.z)
                         {
                           const TBits * const row = own + (std::int64_t{ z } * groups.size.y + y) * groups.size.x;
                           const auto          differs = [&](int x) {
                             return at.x + x < 0 || at.x + x >= groups.size.x || row[x] != *own ? 1 : 0;
                           };
                           straight = 0;
                           for (int x = 0; x < length; ++x)
                           {
                             straight += row[x] != *own ? 1 : 0;
                           }
                           slanted = 2 * straight + differs(-1) - differs(length - 1) + differs(length) - differs(0);
                         }
                         const int kind = (y != 0 ? 2 : 0) + (z != 0 ? 4 : 0);
                         tally.Add(key + kind, straight);
                         tally.Add(key + kind + 1, slanted);
                       }
                     }
                   });
}

/** The farthest pixels are ends of runs. Each run meets the later ones of its group. */
void
EnqueueDiameters(const LabelSessionState & state, const Spacing & spacing, const Batch & batch, double * squares)
{
  constexpr std::int64_t runsPerLaunch = 1 << 18;
  const Groups           groups = state.groups;
  const unsigned int     first = state.RunsOf(batch).first;
  const std::int64_t     count = state.RunsOf(batch).second;
  FillItems(state.operands.stream, { batch.count }, squares, 0.0);
  for (std::int64_t done = 0; done < count; done += runsPerLaunch)
  {
    ForEachItem(state.operands.stream, { std::min(runsPerLaunch, count - done) }, [=] __device__(std::int64_t item) {
      const auto         run = static_cast<unsigned int>(first + done + item);
      const unsigned int group = groups.GroupOfRun(batch, run);
      const Int3         at = groups.unravel(groups.runs[run]);
      const int          length = groups.LengthOf(run);
      double             most = 0;
      for (unsigned int other = run, end = groups.runsBeforeGroup[batch.first + group + 1]; other < end; ++other)
      {
        const Int3 apart = groups.unravel(groups.runs[other]) - at;
        const int  across = std::max(apart.x + groups.LengthOf(other), length - apart.x) - 1;
        most = std::max(most, Square(across * spacing.x) + Square(apart.y * spacing.y) + Square(apart.z * spacing.z));
      }
      RaiseTo(reinterpret_cast<Wide *>(&squares[group]), BitCast<Wide>(most));
    });
    Check(FinishStream(state.operands.stream), "finish its work");
    Report(state.operands);
  }
}
} // namespace

std::vector<Region>
LabelSession::Boxes()
{
  std::vector<Region> boxes;
  for (const auto & [down, up] : m_State.InBatches<Reaches>(
         m_State.list.size(), [&](const Batch & batch, Reaches * answers) { EnqueueBoxes(m_State, batch, answers); }))
  {
    boxes.push_back({ Convert<std::int64_t>(m_State.groups.size - down), Convert<std::int64_t>(up) });
  }
  return boxes;
}

std::vector<Intercepts>
LabelSession::CountIntercepts(int dimension)
{
  return m_State.InBatches<Intercepts>(m_State.list.size(), [&](const Batch & batch, Intercepts * answers) {
    VisitPixelBits(m_State.groups.labels.type,
                   [&](auto zero) { EnqueueIntercepts<decltype(zero)>(m_State, dimension, batch, answers); });
  });
}

std::vector<double>
LabelSession::SquaredDiameters(const Spacing & spacing)
{
  return m_State.InBatches<double>(m_State.list.size(), [&](const Batch & batch, double * answers) {
    EnqueueDiameters(m_State, spacing, batch, answers);
  });
}
} // namespace cudafilters::internal
