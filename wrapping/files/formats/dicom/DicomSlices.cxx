#include "wrapping/files/formats/dicom/DicomSlices.h"

#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/Parallel.h"
#include "wrapping/files/formats/TextHeader.h"

#include <numeric>

namespace cudafilters::files::dicom
{
namespace
{
bool
IsWithin(const Vector & offset, const Vector & tolerance)
{
  return element_quotient(offset, tolerance).inf_norm() <= 1;
}
} // namespace

Slices::Slices(std::vector<Vector> positions, const Vector & normal)
  : m_Positions(std::move(positions))
  , m_Normal(normal * std::copysign(1.0, dot_product(normal, m_Positions.back() - m_Positions.front())))
{
  for (const Vector & position : m_Positions)
  {
    m_Heights.push_back(dot_product(position - m_Positions.front(), m_Normal));
  }
}

Vector
Slices::Tolerance() const
{
  const double step = m_Heights.back() / static_cast<double>(m_Heights.size() - 1);
  Vector       tolerance(0.02 * step);
  for (int axis = 0; axis < 3; ++axis)
  {
    for (const double unit : { 0.001, 0.01, 0.1 })
    {
      // A position and the line through the ends may each be off by half a unit. A missing slice moves some by more.
      const auto isRounded = [&](const Vector & position) {
        return std::abs(std::remainder(position[axis], unit)) < unit / 100;
      };
      if (std::all_of(m_Positions.begin(), m_Positions.end(), isRounded))
      {
        tolerance[axis] = std::max(tolerance[axis], std::min(1.02 * unit, 0.3 * step));
      }
    }
  }
  return tolerance;
}

Axis
Slices::EvenAxis() const
{
  constexpr double roundedCosine = 0.005;
  const Vector     span = m_Positions.back() - m_Positions.front();
  Axis             axis = Axis::Along(span / static_cast<double>(m_Positions.size() - 1), m_Positions.size());
  const Vector     lean = span - m_Normal * m_Heights.back();
  axis.direction =
    (axis.direction - m_Normal).magnitude() <= roundedCosine || IsWithin(lean, Tolerance()) ? m_Normal : axis.direction;
  return axis;
}

bool
Slices::AreEven() const
{
  const Vector step = (m_Positions.back() - m_Positions.front()) / static_cast<double>(m_Positions.size() - 1);
  Vector       even = m_Positions.front() - step;
  return std::all_of(m_Positions.begin(), m_Positions.end(), [&, tolerance = Tolerance()](const Vector & position) {
    return IsWithin(position - (even += step), tolerance);
  });
}

std::vector<double>
Slices::Steps() const
{
  std::vector<double> steps(m_Heights.size() - 1);
  std::transform(m_Heights.begin() + 1, m_Heights.end(), m_Heights.begin(), steps.begin(), std::minus());
  std::sort(steps.begin(), steps.end());
  return steps;
}

std::pair<std::size_t, std::string>
Slices::FindGap() const
{
  const double usual = Steps()[(m_Heights.size() - 2) / 2];
  const auto   stepAfter = [this](std::size_t slice) { return m_Positions[slice + 1] - m_Positions[slice]; };
  const auto  oddity = [&](std::size_t slice) { return (stepAfter(slice) - EvenAxis().direction * usual).magnitude(); };
  std::size_t gap = 0;
  for (std::size_t slice = 1; slice + 1 < m_Positions.size(); ++slice)
  {
    gap = oddity(slice) > oddity(gap) + 1e-4 ? slice : gap;
  }
  const auto heightOf = [this](std::size_t slice) {
    return ToText(dot_product(m_Positions[slice], m_Normal) + 0.0, 6);
  };
  return { gap,
           "the step from " + heightOf(gap) + " mm to " + heightOf(gap + 1) + " mm is " +
             ToText(stepAfter(gap).magnitude(), 4) + " mm, and the usual one " + ToText(usual, 4) + " mm" };
}

Axis
Slices::FineAxis() const
{
  const Vector span = m_Positions.back() - m_Positions.front();
  for (std::size_t slice = 0; slice < m_Positions.size(); ++slice)
  {
    Require(
      IsWithin(m_Positions[slice] - m_Positions.front() - span * (m_Heights[slice] / m_Heights.back()), Tolerance()),
      "its slices are shifted sideways, which interpolating does not undo");
  }

  // One step that is much the shortest would only multiply the slices.
  const std::vector<double> steps = Steps();
  const double              finest = *std::lower_bound(steps.begin(), steps.end(), steps[(steps.size() - 1) / 2] / 3);
  const double              count = std::round(m_Heights.back() / finest);
  Axis                      axis = EvenAxis();
  axis.size = static_cast<std::size_t>(count) + 1;
  axis.spacing = span.magnitude() / count;
  return axis;
}

void
Slices::Interpolate(const ImageFile & slices, ImageFile & image) const
{
  const std::size_t depth = image.axes[2].size;
  const std::size_t count = image.SampleCount() / image.VolumeCount() / depth;
  const double      step = m_Heights.back() / static_cast<double>(depth - 1);
  image.Allocate();
  ForEachInParallel(image.VolumeCount() * depth, [&](std::size_t plane) {
    const double      height = step * static_cast<double>(plane % depth);
    const std::size_t above = std::upper_bound(m_Heights.begin() + 1, m_Heights.end() - 1, height) - m_Heights.begin();
    const double      gap = m_Heights[above] - m_Heights[above - 1];
    const double      share = (height - m_Heights[above - 1]) / gap;
    const double      distance = std::min(share, 1 - share) * gap;
    VisitPixelType(image.format.type, [&](auto zero) {
      using T = decltype(zero);
      const T * upper =
        reinterpret_cast<const T *>(slices.pixels.get()) + (plane / depth * m_Heights.size() + above) * count;
      T * result = reinterpret_cast<T *>(image.pixels.get()) + plane * count;
      if (distance <= (image.holdsLabels ? step / 2 : step / 1000))
      {
        std::copy_n(share < 0.5 ? upper - count : upper, count, result);
      }
      else if (!image.holdsLabels)
      {
        std::transform(upper - count, upper, upper, result, [share](double low, double high) {
          const double value = low + share * (high - low);
          return static_cast<T>(std::is_integral_v<T> ? std::round(value) : value);
        });
      }
    });
  });
}
} // namespace cudafilters::files::dicom
