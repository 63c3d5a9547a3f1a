#include "wrapping/viewer/Planes.h"

#include <cmath>

namespace cudafilters::viewer
{
namespace
{
double
Cosine(const ImageFile & file, int imageAxis, int patientAxis)
{
  return file.axes[imageAxis].direction[patientAxis];
}

/** The image's axes that run most nearly to the patient's left, back and feet. */
std::array<ScreenAxis, 3>
MatchPatientAxes(const ImageFile & file)
{
  std::array order{ 0, 1, 2 };
  std::array best = order;
  const auto agreement = [&](const std::array<int, 3> & axes) {
    return std::abs(Cosine(file, axes[0], 0)) + std::abs(Cosine(file, axes[1], 1)) + std::abs(Cosine(file, axes[2], 2));
  };
  while (std::next_permutation(order.begin(), order.end()))
  {
    best = agreement(order) > agreement(best) ? order : best;
  }
  return { ScreenAxis{ best[0], Cosine(file, best[0], 0) < 0, "RL" },
           ScreenAxis{ best[1], Cosine(file, best[1], 1) < 0, "AP" },
           ScreenAxis{ best[2], Cosine(file, best[2], 2) > 0, "SI" } };
}
} // namespace

std::vector<Plane>
PlanesOf(const ImageFile & file)
{
  std::vector<Plane> planes;
  if (file.isInPatientSpace && file.SpaceAxisCount() == 3)
  {
    const auto [left, back, feet] = MatchPatientAxes(file);
    planes = { { "Axial", left, back, feet.axis },
               { "Coronal", left, feet, back.axis },
               { "Sagittal", back, feet, left.axis } };
  }
  else
  {
    const auto along = [&](int axis) {
      return ScreenAxis{ axis, axis < static_cast<int>(file.axes.size()) && Cosine(file, axis, axis) < 0, "" };
    };
    planes = { { "XY", along(0), along(1), 2 }, { "XZ", along(0), along(2), 1 }, { "YZ", along(1), along(2), 0 } };
  }

  const Extent size = file.VolumeAt(0).region.Size();
  const int    acquired = size.z == 1 ? 2 : size.y == 1 ? 1 : size.x == 1 ? 0 : 2;
  std::stable_partition(planes.begin(), planes.end(), [&](const Plane & plane) { return plane.normal == acquired; });
  planes.resize(size[acquired] == 1 ? 1 : 3);
  return planes;
}
} // namespace cudafilters::viewer
