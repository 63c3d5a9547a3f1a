#ifndef cudafilters_OtsuBins_cuh
#define cudafilters_OtsuBins_cuh

#include "cuda/labels/Bits.cuh"
#include "cuda/labels/Otsu.h"

/** ITK's arithmetic for the bins and for the choice among them, on the host and on the device. */
namespace cudafilters::internal
{
/** Real numbers as integers in the same order. */
__host__ __device__ inline Wide
KeyOfReal(double value)
{
  return KeyRange::Between(value, value).upper;
}

__host__ __device__ inline double
RealOfKey(Wide key)
{
  const Wide bits = KeyMap<Wide>(PixelType::Float64).Decode(key);
  double     value = 0;
  std::memcpy(&value, &bits, sizeof(value));
  return value;
}

/** itk::Math::FloatAlmostEqual, for `low <= high`. */
__host__ __device__ inline bool
IsAlmostEqual(double low, double high, Wide steps)
{
  return high - low <= 0.1 * std::numeric_limits<double>::epsilon() || KeyOfReal(high) - KeyOfReal(low) <= steps;
}

/** The bins of itk::Statistics::Histogram, which computes their width in `float`. */
class Bins
{
public:
  __host__ __device__ Bins(const KeyRange & bounds, const OtsuRule & rule)
    : m_Count(static_cast<int>(rule.bins))
    , m_Lower(RealOfKey(bounds.lower))
    , m_Upper(RealOfKey(bounds.upper))
  {
    if (rule.spansValues)
    {
      const double margin = (m_Upper - m_Lower) / m_Count / 100;
      m_DropsOutliers = std::numeric_limits<double>::max() - m_Upper > margin;
      m_Upper = m_DropsOutliers ? m_Upper + margin : m_Upper;
    }
    m_Width = (static_cast<float>(m_Upper) - static_cast<float>(m_Lower)) / static_cast<float>(m_Count);
    m_PerUnit = 1 / m_Width;
  }

  __host__ __device__ double
  BeginOf(int bin) const
  {
    return m_Lower + static_cast<float>(bin) * m_Width;
  }

  __host__ __device__ double
  EndOf(int bin) const
  {
    return bin == m_Count - 1 ? m_Upper : BeginOf(bin + 1);
  }

  __host__ __device__ double
  MiddleOf(int bin) const
  {
    return (BeginOf(bin) + EndOf(bin)) / 2;
  }

  /** Negative for a value that is left out. */
  __host__ __device__ int
  BinOf(double value) const
  {
    const float place = static_cast<float>(value - m_Lower) * m_PerUnit;
    if (place >= 0 && place < static_cast<float>(m_Count))
    {
      // The card converts slowly. Adding this rounds to an integer, which is then the lowest bits.
      constexpr float shift = 0x1.8p23F;
      const float     shifted = place - 0.5F + shift;
      if (const float guess = shifted - shift;
          m_Lower + guess * m_Width <= value && value < m_Lower + (guess + 1) * m_Width && value < m_Upper)
      {
        int bits = 0;
        std::memcpy(&bits, &shifted, sizeof(bits));
        return bits & (OtsuRule::MostBins - 1);
      }
    }
    return Search(value);
  }

private:
  /** ITK's binary search. Where bin edges coincide or are NaN, the order of its comparisons decides the bin. */
  __host__ __device__ int
  Search(double value) const
  {
    if (value < BeginOf(0))
    {
      return m_DropsOutliers ? -1 : 0;
    }
    if (value >= m_Upper)
    {
      return !m_DropsOutliers || IsAlmostEqual(m_Upper, value, 4) ? m_Count - 1 : -1;
    }
    for (int low = 0, high = m_Count - 1, bin = m_Count / 2; low <= high; bin = low + (high - low) / 2)
    {
      if (value < BeginOf(bin))
      {
        high = bin - 1;
      }
      else if (value > BeginOf(bin) && !(value < EndOf(bin)))
      {
        low = bin + 1;
      }
      else
      {
        return bin;
      }
    }
    return -1;
  }

  int    m_Count;
  double m_Lower;
  double m_Upper;
  float  m_Width = 0;
  float  m_PerUnit = 0;
  bool   m_DropsOutliers = true;
};

/** Who shares the work of ChooseBin. `From` gives every lane the value of one. */
struct OneLane
{
  static constexpr int Count = 1;
  int                  own = 0;

  static constexpr double
  From(int /*lane*/, double value)
  {
    return value;
  }
};

struct WarpLanes
{
  static constexpr int Count = WarpSize;
  int                  own;

  __device__ static double
  From(int lane, double value)
  {
    return __shfl_sync(FullWord, value, lane);
  }
};

/** The last bin of the dark class. Each lane takes a bin, and all of them follow the recurrences together. */
template <typename TLanes>
__host__ __device__ int
ChooseBin(const Bins & bins, const Wide * counts, int binCount, const TLanes & lanes)
{
  const auto countOf = [&](int bin) { return bin < binCount ? static_cast<double>(counts[bin]) : 0; };
  double     sum = 0;
  double     all = 0;
  for (int first = 0; first < binCount; first += lanes.Count)
  {
    const double count = countOf(first + lanes.own);
    const double mass = bins.MiddleOf(first + lanes.own) * count;
    for (int lane = 0; lane < std::min(+lanes.Count, binCount - first); ++lane)
    {
      sum += lanes.From(lane, mass);
      all += lanes.From(lane, count);
    }
  }
  sum = sum / all * all; // ITK keeps the mean.

  int    best = 0;
  double largest = 0;
  double dark = 0;
  double darkMean = 0;
  for (int first = 0; first < binCount - 1; first += lanes.Count)
  {
    const int    splits = std::min(+lanes.Count, binCount - 1 - first);
    const double middle = bins.MiddleOf(first + lanes.own);
    const double count = countOf(first + lanes.own);
    double       ownDark = 0;
    double       ownMean = 0;
    for (int lane = 0; lane < splits; ++lane)
    {
      const double darkSum = darkMean * dark + lanes.From(lane, middle * count);
      dark += lanes.From(lane, count);
      darkMean = dark == 0 ? 0 : first + lane == 0 ? lanes.From(0, middle) : darkSum / dark;
      ownDark = lane == lanes.own ? dark : ownDark;
      ownMean = lane == lanes.own ? darkMean : ownMean;
    }
    const double bright = all - ownDark;
    const double brightMean = bright == 0 ? 0 : (sum - ownMean * ownDark) / bright;
    const double ownVariance = (ownDark * (ownMean * ownMean) + bright * (brightMean * brightMean)) / all;
    for (int lane = 0; lane < splits; ++lane)
    {
      if (const double variance = lanes.From(lane, ownVariance);
          first + lane == 0 || (variance > largest && !IsAlmostEqual(largest, variance, 1)))
      {
        best = first + lane;
        largest = variance;
      }
    }
  }
  return best;
}
} // namespace cudafilters::internal

#endif
