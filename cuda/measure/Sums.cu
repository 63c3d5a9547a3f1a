// The sums over each label, which add in memory order.
#include "cuda/exact/Chains.cuh"
#include "cuda/exact/Libm.cuh"
#include "cuda/measure/Groups.cuh"

namespace cudafilters::internal
{
namespace
{
/** Marks the positions at which the group or the piece changes. */
void
MarkPieces(Stream stream, const Groups & groups, const RankedMask & marks, std::int64_t count, std::int64_t piecePixels)
{
  const Divider piece(static_cast<unsigned int>(piecePixels));
  PackBits(stream, { count }, marks, [=] __device__(std::int64_t position) {
    const unsigned int pixel = groups.PixelAt(static_cast<unsigned int>(position));
    const unsigned int before = groups.PixelAt(static_cast<unsigned int>(std::max<std::int64_t>(position - 1, 0)));
    return position == 0 || piece.Quotient(pixel) != piece.Quotient(before) ||
           (groups.pixels != nullptr && groups.labels.KeyAt(pixel) != groups.labels.KeyAt(before));
  });
  Rank(stream, marks, { count });
}

struct PieceChain
{
  Groups       groups;
  FlatPixels   values;
  unsigned int first;
  std::int64_t length;
  PieceSums *  sums;

  __device__ std::array<double, 2>
  TermsOf(unsigned int item) const
  {
    const double value = values.ValueAt(groups.PixelAt(first + item));
    return { value, value * value };
  }

  __device__ void
  Store(int lane, const CompensatedSum & sum) const
  {
    sums->totals[lane] = sum.total;
    sums->excesses[lane] = sum.excess;
    if (lane == 0)
    {
      sums->pixels = length;
    }
  }

  __device__ void
  Store(int lane, const PlainSum<double> & sum) const
  {
    Store(lane, CompensatedSum{ sum.total });
  }
};

struct PieceChains
{
  Groups               groups;
  FlatPixels           values;
  const unsigned int * pixelsBefore;
  PieceSums *          sums;

  __device__ PieceChain
  operator[](unsigned int piece) const
  {
    return { groups, values, pixelsBefore[piece], pixelsBefore[piece + 1] - pixelsBefore[piece], sums + piece };
  }
};

/** Adds up `termsAt(pixel, sums)` over a group's pixels. Its `sums` keep what they held until the chain ends. This
 * stands for all groups of a batch, until `operator[]` picks one. */
template <typename TTermsAt>
struct GroupChain
{
  using Sums = typename TTermsAt::Sums;

  Groups               groups;
  TTermsAt             termsAt;
  const unsigned int * pixelsBefore;
  Sums *               sums;
  unsigned int         first = 0;
  std::int64_t         length = 0;

  __device__ GroupChain
  operator[](unsigned int group) const
  {
    return {
      groups, termsAt, nullptr, sums + group, pixelsBefore[group], pixelsBefore[group + 1] - pixelsBefore[group]
    };
  }

  __device__ Sums
  TermsOf(unsigned int item) const
  {
    return termsAt(groups.PixelAt(first + item), *sums);
  }

  __device__ void
  Store(int lane, const PlainSum<double> & sum) const
  {
    (*sums)[lane] = sum.total;
  }
};

/** `given` is empty, or has what each group's sums hold at first. */
template <typename TTermsAt, typename TSums = typename TTermsAt::Sums>
std::vector<TSums>
SumByGroup(LabelSessionState & state, const TTermsAt & termsAt, const std::vector<double> & given = {})
{
  return state.InBatches<TSums>(state.list.size(), [&](const Batch & batch, TSums * sums) {
    if (!given.empty())
    {
      EnqueueCopy(
        sums, &given[batch.first], batch.count * sizeof(double), cudaMemcpyHostToDevice, state.operands.stream);
    }
    const Groups &             groups = state.WithPixels();
    const GroupChain<TTermsAt> chains{ groups, termsAt, groups.pixelsBeforeGroup + batch.first, sums };
    EnqueueChains<PlainSum<double>>(state.operands.stream, chains, batch.count, state.PositionsOf(batch).second);
  });
}

struct MomentTerms
{
  using Sums = MomentSums;

  FlatPixels   values;
  Unraveler    unravel;
  AffineStep   toPoints;
  Index        firstIndex;
  const Libm * libm;

  __device__ Sums
  operator()(unsigned int pixel, const Sums & /*given*/) const
  {
    const double           value = values.ValueAt(pixel);
    const Point            at = toPoints(Convert<double>(firstIndex + Convert<std::int64_t>(unravel(pixel))));
    const Point            moment = value * at;
    const Libm::HighPowers powers = libm->HighPowersOf(value);
    return { value,           value * value,   powers.third,    powers.fourth,   moment.x,
             moment.y,        moment.z,        moment.x * at.x, moment.x * at.y, moment.x * at.z,
             moment.y * at.y, moment.y * at.z, moment.z * at.z };
  }
};

struct PlaceTerms
{
  using Sums = std::array<double, 3>;

  FlatPixels values;
  Unraveler  unravel;

  __device__ Sums
  operator()(unsigned int pixel, const Sums & /*given*/) const
  {
    const Point moment = values.ValueAt(pixel) * Convert<double>(unravel(pixel));
    return { moment.x, moment.y, moment.z };
  }
};

struct DeviationTerms
{
  using Sums = std::array<double, 1>;

  FlatPixels values;

  __device__ Sums
  operator()(unsigned int pixel, const Sums & center) const
  {
    const double deviation = values.ValueAt(pixel) - center[0];
    return { deviation * deviation };
  }
};
} // namespace

std::vector<PieceSums>
LabelSession::Sum(std::size_t values, std::int64_t piecePixels, bool compensates)
{
  if (m_State.list.empty())
  {
    return {};
  }
  Stream              stream = m_State.operands.stream;
  const LabelMemory & memory = m_State.memory;
  const Groups &      groups = m_State.WithPixels();
  const std::uint32_t count = m_State.pixelsBeforeGroup.back();
  MarkPieces(stream, groups, memory.marks, count, std::min(piecePixels, PixelCount(m_State.operands.input)));
  ListMarks(stream, memory.marks, count, memory.pixelsBeforePiece, count, Itself());
  const auto pieces = static_cast<std::int64_t>(Fetch(stream, memory.marks.total));
  return m_State.InBatches<PieceSums>(pieces, [&](const Batch & batch, PieceSums * sums) {
    const PieceChains chains{ groups, FlatPixels(m_State.Input(values)), memory.pixelsBeforePiece + batch.first, sums };
    const std::int64_t items = std::int64_t{ count } * batch.count / pieces;
    compensates ? EnqueueChains<CompensatedSum>(stream, chains, batch.count, items)
                : EnqueueChains<PlainSum<double>>(stream, chains, batch.count, items);
  });
}

std::vector<MomentSums>
LabelSession::SumMoments(std::size_t values, const AffineStep & toPoints)
{
  const Operands & operands = m_State.operands;
  Send(operands.stream, std::vector{ Libm::OfHost() }, m_State.memory.libm);
  return SumByGroup(m_State,
                    MomentTerms{ FlatPixels(m_State.Input(values)),
                                 m_State.groups.unravel,
                                 toPoints,
                                 operands.input.region.begin,
                                 m_State.memory.libm });
}

std::vector<std::array<double, 3>>
LabelSession::SumWeightedPlaces(std::size_t values)
{
  return SumByGroup(m_State, PlaceTerms{ FlatPixels(m_State.Input(values)), m_State.groups.unravel });
}

std::vector<std::array<double, 1>>
LabelSession::SumSquaresAround(std::size_t values, const std::vector<double> & centers)
{
  return SumByGroup(m_State, DeviationTerms{ FlatPixels(m_State.Input(values)) }, centers);
}
} // namespace cudafilters::internal
