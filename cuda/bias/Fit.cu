#include "cuda/bias/Fit.cuh"

#include "cuda/exact/Chains.cuh"
#include "cuda/labels/Bits.cuh"

namespace cudafilters::internal
{
namespace
{
struct ControlChain
{
  Lattice        lattice;
  FitImages      images;
  ControlStretch stretch;
  std::int64_t   length;
  ControlSums *  sums;

  __device__ std::array<float, 2>
  TermsOf(unsigned int item) const
  {
    const Int3         at = stretch.corner + stretch.unravel(stretch.first + item);
    const std::int64_t pixel = Raster{ images.size }.OffsetOf(Convert<std::int64_t>(at));
    const float        weight = images.weights[pixel];
    const float        basis = lattice.WeightAt(at, stretch.control - lattice.FirstControlAt(at));
    return { images.residuals[pixel] * (basis * basis * basis * weight / images.sums[pixel]), weight * basis * basis };
  }

  __device__ void
  Store(int lane, const PlainSum<float> & sum) const
  {
    (lane == 0 ? sums->values : sums->weights) = sum.total;
  }
};

struct ControlChains
{
  Lattice   lattice;
  FitImages images;
  FitMemory memory;

  __device__ ControlChain
  operator[](unsigned int number) const
  {
    return { lattice, images, memory.stretches[number], memory.stretches[number].length, memory.ofStretches + number };
  }
};

void
EnqueueSquaredWeights(Stream stream, const Lattice & lattice, const FitImages & images)
{
  ForEachPixel(stream, images.size, [=] __device__(const Int3 & at) {
    float sum = 0;
    for (int z = 0; z < lattice.taps.z; ++z)
    {
      for (int y = 0; y < lattice.taps.y; ++y)
      {
        for (int x = 0; x < lattice.taps.x; ++x)
        {
          const float basis = lattice.WeightAt(at, { x, y, z });
          sum += basis * basis;
        }
      }
    }
    images.sums[Raster{ images.size }.OffsetOf(Convert<std::int64_t>(at))] = sum;
  });
}

void
EnqueueSumsOfUnits(Stream stream, std::int64_t controls, const FitMemory & memory)
{
  ForEachItem(stream, { controls }, [=] __device__(std::int64_t control) {
    ControlSums total{};
    for (unsigned int number = memory.stretchesBefore[control]; number < memory.stretchesBefore[control + 1]; ++number)
    {
      total = { total.values + memory.ofStretches[number].values, total.weights + memory.ofStretches[number].weights };
    }
    memory.ofControls[control] = total;
  });
}

/** The pixels that a control point weighs on. */
Region
SupportOf(const Index & control, const SplineAxes & axes, const Extent & size)
{
  Region support;
  auto   spans = axes.spans.begin();
  for (int axis = 0; axis < 3; spans += size[axis++])
  {
    const auto firstBeyond = [&](std::int64_t limit) {
      return std::partition_point(
               spans, spans + size[axis], [&](const SplineSpan & span) { return span.first <= limit; }) -
             spans;
    };
    support.begin[axis] = firstBeyond(control[axis] - axes.taps[axis]);
    support.end[axis] = firstBeyond(control[axis]);
  }
  return support;
}

/** How many of a box's pixels come before this one in memory. */
std::int64_t
PixelsBefore(const Region & box, const Index & pixel)
{
  const Extent strides = Raster{ box.Size() }.Strides();
  std::int64_t count = 0;
  for (int axis = 2; axis >= 0; --axis)
  {
    count += (std::clamp(pixel[axis], box.begin[axis], box.end[axis]) - box.begin[axis]) * strides[axis];
    if (pixel[axis] < box.begin[axis] || pixel[axis] >= box.end[axis])
    {
      break;
    }
  }
  return count;
}
} // namespace

LatticeFit::LatticeFit(Stream                            stream,
                       const SplineAxes &                axes,
                       const Lattice &                   lattice,
                       const Region &                    box,
                       const std::vector<unsigned int> & unitEdges,
                       const FitImages &                 images,
                       const FitMemory &                 memory)
  : m_Lattice(lattice)
  , m_Images(images)
  , m_Memory(memory)
{
  EnqueueSquaredWeights(stream, lattice, images);

  const Raster       raster{ images.size };
  std::vector<Index> edges(unitEdges.size());
  std::transform(
    unitEdges.begin(), unitEdges.end(), edges.begin(), [&](unsigned int pixel) { return raster.IndexOf(pixel); });
  std::vector<ControlStretch> stretches;
  std::vector<unsigned int>   stretchesBefore{ 0 };
  ForEachIndex({ {}, Convert<std::int64_t>(axes.controls) }, [&](const Index & control) {
    if (const Region support = SupportOf(control, axes, images.size).CroppedTo(box); !support.IsEmpty())
    {
      const Unraveler unravel(Convert<int>(support.Size()));
      std::size_t     unit = std::upper_bound(unitEdges.begin() + 1, unitEdges.end(), raster.OffsetOf(support.begin)) -
                             unitEdges.begin() - 1;
      for (std::int64_t first = PixelsBefore(support, edges[unit]);
           unit + 1 < edges.size() && first < Volume(support.Size());)
      {
        const std::int64_t end = PixelsBefore(support, edges[++unit]);
        if (end > first)
        {
          stretches.push_back({ Convert<int>(control),
                                Convert<int>(support.begin),
                                unravel,
                                static_cast<unsigned int>(first),
                                static_cast<unsigned int>(end - first) });
        }
        m_Pixels += end - first;
        first = end;
      }
    }
    stretchesBefore.push_back(static_cast<unsigned int>(stretches.size()));
  });
  m_Stretches = static_cast<std::int64_t>(stretches.size());
  Send(stream, stretches, memory.stretches);
  Send(stream, stretchesBefore, memory.stretchesBefore);
}

std::vector<ControlSums>
LatticeFit::Run(Stream stream) const
{
  const int controls = Volume(m_Lattice.controls);
  EnqueueChains<PlainSum<float>>(stream, ControlChains{ m_Lattice, m_Images, m_Memory }, m_Stretches, m_Pixels);
  EnqueueSumsOfUnits(stream, controls, m_Memory);
  return Fetch(stream, m_Memory.ofControls, controls);
}
} // namespace cudafilters::internal
