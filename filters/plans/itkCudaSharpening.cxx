#include "plans/itkCudaSharpening.h"

#include "itkMath.h"
#include "vnl/algo/vnl_fft_1d.h"

namespace cudafilters::internal
{
namespace
{
using Spectrum = std::vector<std::complex<double>>;

/** Sampled around a ring. The mix of `float` and `double` is ITK's, here and below. */
Spectrum
GaussianRing(std::size_t length, float fullWidthInBins)
{
  const auto falloff = static_cast<float>(4 * std::log(2.0) / (fullWidthInBins * fullWidthInBins));
  const auto peak = static_cast<float>(2 * std::sqrt(std::log(2.0) / itk::Math::pi) / fullWidthInBins);
  const auto squared = [](std::size_t bins) { return static_cast<float>(bins) * static_cast<float>(bins); };

  Spectrum ring(length, peak);
  for (std::size_t distance = 1; distance < length / 2; ++distance)
  {
    ring[distance] = ring[length - distance] = peak * std::exp(-squared(distance) * falloff);
  }
  ring[length / 2] = peak * std::exp(-0.25 * squared(length) * falloff);
  return ring;
}
} // namespace

std::vector<float>
Sharpen(const BiasHistogram & histogram, float fullWidth, float wienerNoise)
{
  const std::size_t bins = histogram.counts.size();
  const std::size_t length = std::size_t{ 2 }
                             << static_cast<int>(std::ceil(std::log(static_cast<float>(bins)) / std::log(2.0)));
  const std::size_t margin = (length - bins) / 2;

  vnl_fft_1d<double> fft(static_cast<int>(length));
  Spectrum           blur = GaussianRing(length, fullWidth / histogram.binWidth);
  fft.fwd_transform(blur);
  const auto filtered = [&](Spectrum signal, const auto & gainAt) {
    fft.fwd_transform(signal);
    for (std::size_t i = 0; i < length; ++i)
    {
      signal[i] *= gainAt(i);
    }
    fft.bwd_transform(signal);
    return signal;
  };

  Spectrum counts(length);
  std::copy(histogram.counts.begin(), histogram.counts.end(), &counts[margin]);
  Spectrum sharp = filtered(counts, [&](std::size_t i) {
    return (std::conj(blur[i]) / (std::conj(blur[i]) * blur[i] + double{ wienerNoise })).real();
  });
  Spectrum moments(length);
  for (std::size_t i = 0; i < length; ++i)
  {
    sharp[i] = std::max(sharp[i].real(), 0.0);
    moments[i] =
      (histogram.lowest + (static_cast<float>(i) - static_cast<float>(margin)) * histogram.binWidth) * sharp[i].real();
  }

  const auto         blurAt = [&](std::size_t i) { return blur[i]; };
  const Spectrum     sums = filtered(moments, blurAt);
  const Spectrum     weights = filtered(sharp, blurAt);
  std::vector<float> expected(bins);
  for (std::size_t bin = 0; bin < bins; ++bin)
  {
    const double weight = weights[margin + bin].real();
    expected[bin] = weight != 0 ? static_cast<float>(sums[margin + bin].real() / weight) : 0;
  }
  return expected;
}
} // namespace cudafilters::internal
