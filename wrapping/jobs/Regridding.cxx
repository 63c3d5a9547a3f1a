#include "wrapping/jobs/Regridding.h"

#include "vnl/algo/vnl_svd.h"
#include "vnl/vnl_inverse.h"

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

/** The transform from the output's points to the input's. */
PointMap
MapOf(const Call & call, int dimension)
{
  PointMap map = PointMap().set_identity();
  for (int i = 0; call.Find(key::Affine) != nullptr && i < dimension * (dimension + 1); ++i)
  {
    const int column = i % (dimension + 1);
    map(i / (dimension + 1), column < dimension ? column : 3) = call[key::Affine][i].number;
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
  if (call.Find(key::Affine) == nullptr && !toInput.is_identity(HeaderRounding))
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

ImageFile
Regridded(const Call & call, const ImageFile * reference, const ImageFile & input, const Grid & grid)
{
  const PointMap map = MapOf(call, input.VolumeAt(0).dimension);
  const Turn     turn = NearestTurn(map.extract(3, 3)).transpose();
  ImageFile      output = input.On(grid);
  if (!map.is_identity())
  {
    output.turn = turn * input.turn.value_or(Turn().set_identity());
    output.spaces = { { { NamedSpace::Aligned }, { NamedSpace::Aligned } } };
  }
  if (reference != nullptr && reference->spaces && (!map.is_identity() || !input.spaces))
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
