#include "wrapping/jobs/Regridding.h"

#include "vnl/algo/vnl_svd.h"
#include "vnl/vnl_inverse.h"
#include "wrapping/catalog/Transforms.h"
#include "wrapping/catalog/entries/ResampleGrids.h"

#include <sstream>

namespace cudafilters::jobs
{
using namespace files; // NOLINT(google-build-using-namespace)

namespace
{
/** The tolerance for transforms and rotations, which headers store as floats. */
constexpr double HeaderRounding = 1e-4;

/** The space in which a file meets another: that of its sform if it was aligned to something, unless that is a template
 * and the other file knows only its scanner. */
NamedSpace
MeetingSpace(const ImageFile & file, const ImageFile & other)
{
  const auto codeOf = [](const ImageFile & each) { return each.spaces ? each.spaces->back().code : 0; };
  const bool takesSform =
    codeOf(file) == NamedSpace::Aligned || std::min(codeOf(file), codeOf(other)) >= NamedSpace::Aligned;
  return file.spaces && takesSform ? file.spaces->back() : NamedSpace();
}

/** The linear part of the transform from the output's points to the input's. */
PointMap
MapOf(const Call & call, int dimension)
{
  const auto [matrix, shift] = LinearPartOf(*entry::TransformOf(call, dimension));
  PointMap map = PointMap().set_identity();
  for (int row = 0; row < 3; ++row)
  {
    for (int column = 0; column < 4; ++column)
    {
      map(row, column) = (column < 3 ? matrix[column] : shift)[row];
    }
  }
  return map;
}

/** The rotation nearest to a matrix: what remains without its scaling and shear. */
Turn
NearestTurn(const vnl_matrix<double> & matrix)
{
  const vnl_svd<double> parts(matrix);
  return parts.U() * parts.V().transpose();
}

Turn
DirectionsOf(const ImageFile & file)
{
  const ImageFile volume = file.WithSpaceAxes(3);
  Turn            directions;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    directions.set_column(axis, volume.axes[axis].direction);
  }
  return directions;
}
} // namespace

void
UseReferenceGrid(Call & call, const ImageFile & reference, const ImageFile & input)
{
  const auto isTilted = [](const ImageFile & plane) {
    return plane.SpaceAxisCount() == 2 &&
           std::abs(plane.axes[0].direction[2]) + std::abs(plane.axes[1].direction[2]) > 1e-6;
  };
  if (isTilted(reference) || isTilted(input))
  {
    call.Refuse(key::Like, "a 2-D image must lie in the plane of x and y; save both as volumes of one slice");
  }
  const AnyImage volume = reference.VolumeAt(0);
  const double   factor = reference.millimetresPerUnit / input.millimetresPerUnit;
  const Point    scale{ factor, factor, volume.dimension == 3 ? factor : 1 };
  call.Set(key::Like,
           { volume.dimension,
             { volume.region, volume.spacing * scale, { volume.placement.origin * scale, volume.placement.axes } } });

  const PointMap toInput = vnl_inverse(MeetingSpace(input, reference).fromOwn) * MeetingSpace(reference, input).fromOwn;
  if (!call.Has(key::Affine) && !call.Has(key::Transform) && !toInput.is_identity(HeaderRounding))
  {
    Lengths rows;
    for (int row = 0; row < volume.dimension; ++row)
    {
      std::transform(toInput[row], toInput[row] + volume.dimension, std::back_inserter(rows), [](double entry) {
        return Length{ entry };
      });
      rows.push_back({ toInput(row, 3) / input.millimetresPerUnit });
    }
    call.Set(key::Affine, rows);
  }
}

std::vector<TransformFile>
TransformFilesOf(const Call & call)
{
  std::vector<TransformFile> files;
  std::istringstream         lines(call.Takes(key::Transform) ? call.ArgumentOf(key::Transform).spelling : "");
  for (std::string line; std::getline(lines, line);)
  {
    files.emplace_back(line);
  }
  return files;
}

void
ReadTransforms(Call & call, const ImageFile & input)
{
  Transforms parts;
  for (const TransformFile & file : TransformFilesOf(call))
  {
    parts.push_back(file.Read());
  }
  if (parts.empty())
  {
    return;
  }
  if (input.spaces && input.millimetresPerUnit != 1) // ITK reads a NIfTI file in millimetres.
  {
    const auto scaling = [dimension = input.VolumeAt(0).dimension](double f) {
      return NewAffine(dimension == 2 ? std::vector<double>{ f, 0, 0, 0, f, 0 }
                                      : std::vector<double>{ f, 0, 0, 0, 0, f, 0, 0, 0, 0, f, 0 },
                       dimension);
    };
    parts.insert(parts.begin(), scaling(input.millimetresPerUnit));
    parts.push_back(scaling(1 / input.millimetresPerUnit));
  }
  call.Set(key::Transform, parts);
}

ImageFile
Regridded(const Call & call, const ImageFile * reference, const ImageFile & input, const Grid & grid)
{
  const PointMap map = MapOf(call, input.VolumeAt(0).dimension);
  const Turn     turn = NearestTurn(map.extract(3, 3)).transpose();
  ImageFile      output = input.On(grid);
  const bool     isMoved = !map.is_identity() || call.Has(key::Transform);
  if (isMoved)
  {
    output.turn = turn * input.turn.value_or(Turn().set_identity());
    output.spaces = { { { NamedSpace::Aligned }, { NamedSpace::Aligned } } };
  }
  if (reference != nullptr && reference->spaces && (isMoved || !input.spaces))
  {
    output.spaces = reference->spaces;
  }

  if (const auto & directions = input.fixedDirections)
  {
    const Turn change = directions->followAxes ? vnl_inverse(DirectionsOf(output)) * turn * DirectionsOf(input) : turn;
    if (!change.is_identity(10 * HeaderRounding))
    {
      throw std::invalid_argument("resample would turn the image against " + directions->name +
                                  ", which it cannot turn too; only a NRRD file's measurement frame follows");
    }
  }
  return output;
}
} // namespace cudafilters::jobs
