// The questions about the values under each label.
#include "cuda/device/Tally.cuh"
#include "cuda/exact/Chains.cuh"
#include "cuda/exact/Libm.cuh"
#include "cuda/measure/Groups.cuh"

namespace cudafilters::internal
{
namespace
{
/** For what needs no order. Each thread gathers many pixels into a `TGather::Share` with `gather.Add(share, group,
 * pixel)`, and hands that in with `gather.Flush(share, group)`. Groups count from the batch's first. */
template <typename TGather>
void
GatherByGroup(LabelSessionState & state, const Batch & batch, const TGather & gather)
{
  constexpr std::int64_t perWarp = std::int64_t{ 64 } * WarpSize;
  const Groups           groups = state.WithPixels();
  const std::int64_t     first = state.PositionsOf(batch).first;
  const std::int64_t     count = state.PositionsOf(batch).second;
  ForEachItem(state.operands.stream, { DivideUp(count, perWarp) * WarpSize }, [=] __device__(std::int64_t item) {
    const std::int64_t end = first + std::min((item / WarpSize + 1) * perWarp, count);
    for (std::int64_t position = first + item / WarpSize * perWarp + item % WarpSize; position < end;)
    {
      const unsigned int      group = groups.GroupAt(batch, static_cast<unsigned int>(position));
      const std::int64_t      stop = std::min<std::int64_t>(end, groups.pixelsBeforeGroup[batch.first + group + 1]);
      typename TGather::Share share{};
#pragma unroll 4
      for (; position < stop; position += WarpSize)
      {
        gather.Add(share, group, groups.PixelAt(static_cast<unsigned int>(position)));
      }
      gather.Flush(share, group);
    }
  });
}

struct EqualPixels
{
  using Share = Wide;

  FlatPixels labels;
  FlatPixels others;
  Wide *     counts;

  __device__ void
  Add(Share & share, unsigned int /*group*/, unsigned int pixel) const
  {
    share += labels.KeyAt(pixel) == others.KeyAt(pixel) ? 1 : 0;
  }

  __device__ void
  Flush(const Share & share, unsigned int group) const
  {
    atomicAdd(&counts[group], share);
  }
};

/** Until FinishExtremes, an Extremes holds keys and pixels that only rise from zero. So the least key is inverted. */
struct ExtremeKeys
{
  struct Share
  {
    Wide least;
    Wide most;
    bool hasNumber;
    bool hasNan;
  };

  FlatPixels values;
  Extremes * extremes;

  __device__ void
  Add(Share & share, unsigned int /*group*/, unsigned int pixel) const
  {
    const Wide key = values.KeyAt(pixel);
    const bool isNan = IsFloatingPoint(values.type) && std::isnan(values.ValueAt(pixel));
    share = isNan ? Share{ share.least, share.most, share.hasNumber, true }
                  : Share{ std::max(share.least, ~key), std::max(share.most, key), true, share.hasNan };
  }

  __device__ void
  Flush(const Share & share, unsigned int group) const
  {
    Extremes & own = extremes[group];
    RaiseTo(reinterpret_cast<Wide *>(&own.least.bits), share.least);
    RaiseTo(reinterpret_cast<Wide *>(&own.most.bits), share.most);
    if (share.hasNumber && !own.hasNumber)
    {
      own.hasNumber = true;
    }
    if (share.hasNan && !own.hasNan)
    {
      own.hasNan = true;
    }
  }
};

struct ExtremePixels
{
  struct Share
  {
    unsigned int least;
    unsigned int most;
  };

  FlatPixels values;
  Extremes * extremes;

  /** All ones, if the first pixel is to win. */
  unsigned int flip;

  __device__ void
  Add(Share & share, unsigned int group, unsigned int pixel) const
  {
    const Wide key = values.KeyAt(pixel);
    share.least = std::max(share.least, ~key == extremes[group].least.bits ? pixel ^ flip : 0);
    share.most = std::max(share.most, key == extremes[group].most.bits ? pixel ^ flip : 0);
  }

  __device__ void
  Flush(const Share & share, unsigned int group) const
  {
    RaiseTo(&extremes[group].leastPixel, share.least);
    RaiseTo(&extremes[group].mostPixel, share.most);
  }
};

void
FinishExtremes(Stream stream, const Batch & batch, const ExtremePixels & found)
{
  ForEachItem(stream, { batch.count }, [=] __device__(std::int64_t group) {
    if (Extremes & own = found.extremes[group]; own.hasNumber)
    {
      own.leastPixel ^= found.flip;
      own.mostPixel ^= found.flip;
      own.least.bits = found.values[own.leastPixel];
      own.most.bits = found.values[own.mostPixel];
    }
  });
}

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

struct BinFinder
{
  const double * edges;
  int            count;
  bool           clips;

  /** ITK lets a value count that is this close above the last edge. */
  __device__ static bool
  IsAlmost(double value, double edge)
  {
    return value - edge <= 0.1 * std::numeric_limits<double>::epsilon() ||
           (std::signbit(value) == std::signbit(edge) &&
            std::abs(BitCast<std::int64_t>(value) - BitCast<std::int64_t>(edge)) <= 4);
  }

  /** Negative for a value that is left out. It halves as ITK does, which decides for equal edges and for a NaN. */
  __device__ int
  operator()(double value) const
  {
    if (value < edges[0])
    {
      return clips ? -1 : 0;
    }
    if (value >= edges[count])
    {
      return !clips || IsAlmost(value, edges[count]) ? count - 1 : -1;
    }
    int low = 0;
    int high = count - 1;
    int bin = count / 2;
    while (value < edges[bin] || (value > edges[bin] && value >= edges[bin + 1]))
    {
      value < edges[bin] ? high = bin - 1 : low = bin + 1;
      bin = low + (high - low) / 2;
    }
    return bin;
  }
};

void
EnqueueBins(LabelSessionState & state,
            const Batch &       batch,
            const FlatPixels &  values,
            const BinFinder &   binOf,
            unsigned int *      counts)
{
  using Totals = ArrayTotals<unsigned int>;
  const Groups       groups = state.WithPixels();
  const unsigned int first = state.PositionsOf(batch).first;
  FillItems(state.operands.stream, { std::int64_t{ batch.count } * binOf.count }, counts, 0U);
  TallyItems<unsigned int>(state.operands.stream,
                           state.PositionsOf(batch).second,
                           Totals{ counts },
                           [=] __device__(std::int64_t item, const Tally<unsigned int, Totals> & tally) {
                             const auto position = static_cast<unsigned int>(first + item);
                             if (const int bin = binOf(values.ValueAt(groups.PixelAt(position))); bin >= 0)
                             {
                               tally.Add(groups.GroupAt(batch, position) * binOf.count + bin + 1, 1);
                             }
                           });
}
} // namespace

std::vector<std::uint64_t>
LabelSession::CountEqual(std::size_t other)
{
  return m_State.InBatches<std::uint64_t>(m_State.list.size(), [&](const Batch & batch, std::uint64_t * counts) {
    FillItems(m_State.operands.stream, { batch.count }, counts, {});
    GatherByGroup(
      m_State,
      batch,
      EqualPixels{ m_State.groups.labels, FlatPixels(m_State.Input(other)), reinterpret_cast<Wide *>(counts) });
  });
}

std::vector<Extremes>
LabelSession::FindExtremes(std::size_t values, bool takesLast)
{
  return m_State.InBatches<Extremes>(m_State.list.size(), [&](const Batch & batch, Extremes * extremes) {
    const ExtremePixels pixels{ FlatPixels(m_State.Input(values)), extremes, takesLast ? 0 : ~0U };
    FillItems(m_State.operands.stream, { batch.count }, extremes, {});
    GatherByGroup(m_State, batch, ExtremeKeys{ pixels.values, extremes });
    GatherByGroup(m_State, batch, pixels);
    FinishExtremes(m_State.operands.stream, batch, pixels);
  });
}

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

void
LabelSession::CountBins(std::size_t                                                                  values,
                        const ValueBins &                                                            bins,
                        const std::function<void(std::size_t, const std::vector<std::uint32_t> &)> & visit)
{
  const std::size_t count = bins.edges.size() - 1;
  const std::size_t edgeBytes = bins.edges.size() * sizeof(double);
  if (count == 0 || edgeBytes + count * sizeof(unsigned int) > m_State.memory.batchBytes ||
      !std::isfinite(bins.edges[count / 2] + bins.edges.front() + bins.edges.back()))
  {
    throw GpuUnavailable("the GPU takes histograms of 1 to 65536 bins with finite edges");
  }
  auto * const edges = reinterpret_cast<double *>(m_State.memory.batch);
  auto * const counts = reinterpret_cast<unsigned int *>(m_State.memory.batch + edgeBytes);
  Send(m_State.operands.stream, bins.edges, edges);
  const std::size_t most = (m_State.memory.batchBytes - edgeBytes) / (count * sizeof(unsigned int));
  for (std::size_t first = 0; first < m_State.list.size(); first += most)
  {
    const Batch batch{ static_cast<unsigned int>(first),
                       static_cast<unsigned int>(std::min(most, m_State.list.size() - first)) };
    EnqueueBins(
      m_State, batch, FlatPixels(m_State.Input(values)), { edges, static_cast<int>(count), bins.clips }, counts);
    visit(first, Fetch(m_State.operands.stream, counts, batch.count * count));
    Report(m_State.operands);
  }
}
} // namespace cudafilters::internal
