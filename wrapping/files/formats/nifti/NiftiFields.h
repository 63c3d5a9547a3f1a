#ifndef cudafilters_NiftiFields_h
#define cudafilters_NiftiFields_h

#include "nifti1_io.h"
#include "vnl/vnl_det.h"
#include "vnl/vnl_inverse.h"
#include "wrapping/files/ImageFile.h"

/** NIfTI's two headers. Their fields have the same names, so that templates serve both. */
namespace cudafilters::files
{
using Nifti1Fields = nifti_1_header;

/** ITK's copy of niftilib knows only the first version. The file has no padding at the end. */
struct Nifti2Fields
{
  std::int32_t sizeof_hdr;
  char         magic[8];
  std::int16_t datatype, bitpix;
  std::int64_t dim[8];
  double       intent_p1, intent_p2, intent_p3, pixdim[8];
  std::int64_t vox_offset;
  double       scl_slope, scl_inter, cal_max, cal_min, slice_duration, toffset;
  std::int64_t slice_start, slice_end;
  char         descrip[80], aux_file[24];
  std::int32_t qform_code, sform_code;
  double       quatern_b, quatern_c, quatern_d, qoffset_x, qoffset_y, qoffset_z, srow_x[4], srow_y[4], srow_z[4];
  std::int32_t slice_code, xyzt_units, intent_code;
  char         intent_name[16], dim_info, unused_str[15];
};

constexpr std::size_t Nifti1Bytes = 348;
constexpr std::size_t Nifti2Bytes = 540;
static_assert(sizeof(Nifti1Fields) == Nifti1Bytes && offsetof(Nifti2Fields, unused_str) + 15 == Nifti2Bytes);

inline void
SwapFields(Nifti1Fields & fields)
{
  swap_nifti_header(&fields, 1);
}

inline void
SwapFields(Nifti2Fields & fields)
{
  nifti_swap_4bytes(1, &fields.sizeof_hdr);
  nifti_swap_2bytes(2, &fields.datatype);
  nifti_swap_8bytes((offsetof(Nifti2Fields, descrip) - offsetof(Nifti2Fields, dim)) / 8, fields.dim);
  nifti_swap_4bytes(2, &fields.qform_code);
  nifti_swap_8bytes((offsetof(Nifti2Fields, slice_code) - offsetof(Nifti2Fields, quatern_b)) / 8, &fields.quatern_b);
  nifti_swap_4bytes(3, &fields.slice_code);
}

/** The steps along the three axes, then the origin; towards the right, the front and the head. */
using Affine = std::array<Vector, 4>;

/** Between NIfTI's coordinates and ours, in either direction. */
inline Vector
Turned(const Vector & vector)
{
  return { -vector[0], -vector[1], vector[2] };
}

template <typename TFields>
double
PixelSize(const TFields & fields, int axis)
{
  const double size = std::abs(fields.pixdim[axis + 1]);
  return std::isnormal(size) ? size : 1;
}

template <typename TFields>
double
MillimetresPerUnitOf(const TFields & fields)
{
  const int unit = XYZT_TO_SPACE(fields.xyzt_units);
  return unit == NIFTI_UNITS_METER ? 1e3 : unit == NIFTI_UNITS_MICRON ? 1e-3 : 1;
}

template <typename TFields>
Affine
SformOf(const TFields & fields)
{
  Affine affine;
  for (int i = 0; i < 4; ++i)
  {
    affine[i] = Vector(fields.srow_x[i], fields.srow_y[i], fields.srow_z[i]);
  }
  return affine;
}

template <typename TFields>
Affine
QformOf(const TFields & fields)
{
  const auto  size = [&](int axis) { return static_cast<float>(PixelSize(fields, axis)); };
  const mat44 steps = nifti_quatern_to_mat44(
    fields.quatern_b, fields.quatern_c, fields.quatern_d, 0, 0, 0, size(0), size(1), size(2), fields.pixdim[0]);
  Affine affine;
  for (int i = 0; i < 3; ++i)
  {
    affine[i] = Vector(steps.m[0][i], steps.m[1][i], steps.m[2][i]);
  }
  affine[3] = Vector(fields.qoffset_x, fields.qoffset_y, fields.qoffset_z);
  return affine;
}

template <typename TFields>
bool
HasTwoTransforms(const TFields & fields)
{
  const auto areAlike = [](const Vector & a, const Vector & b) {
    return (a - b).magnitude() <= 2e-3 * a.magnitude() + 1e-4;
  };
  const Affine sform = SformOf(fields);
  return fields.sform_code > 0 && fields.qform_code > 0 &&
         !std::equal(sform.begin(), sform.end(), QformOf(fields).begin(), areAlike);
}

/** Of two that differ, the one into the scanner's space, which is all that other formats know. ITK chooses alike. */
template <typename TFields>
std::optional<Affine>
TransformOf(const TFields & fields)
{
  if (fields.sform_code > 0 && (fields.sform_code == NIFTI_XFORM_SCANNER_ANAT || !HasTwoTransforms(fields)))
  {
    return SformOf(fields);
  }
  return fields.qform_code > 0 ? std::optional(QformOf(fields)) : std::nullopt;
}

template <typename TFields>
void
SetSform(TFields & fields, const Affine & affine)
{
  for (int i = 0; i < 4; ++i)
  {
    std::tie(fields.srow_x[i], fields.srow_y[i], fields.srow_z[i]) =
      std::tuple(affine[i][0], affine[i][1], affine[i][2]);
  }
}

/** It cannot shear, and gets the nearest rotation. */
template <typename TFields>
void
SetQform(TFields & fields, const Affine & affine)
{
  mat44 matrix{};
  for (int i = 0; i < 9; ++i)
  {
    matrix.m[i % 3][i / 3] = static_cast<float>(affine[i / 3][i % 3]);
  }
  std::array<float, 4> turn{};
  nifti_mat44_to_quatern(
    matrix, turn.data(), &turn[1], &turn[2], nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, &turn[3]);
  std::tie(fields.quatern_b, fields.quatern_c, fields.quatern_d, fields.pixdim[0]) =
    std::tuple(turn[0], turn[1], turn[2], turn[3]);
  std::tie(fields.qoffset_x, fields.qoffset_y, fields.qoffset_z) = std::tuple(affine[3][0], affine[3][1], affine[3][2]);
}

/** Of an image with three axes of space, in a unit of so many millimetres. */
inline Affine
AffineOf(const ImageFile & image, double millimetres = 1)
{
  const auto step = [&](int axis) { return Turned(image.axes[axis].Step()) / millimetres; };
  return { step(0), step(1), step(2), Turned(image.origin) / millimetres };
}

/** From indices to the directions and millimetres of a patient's space. */
inline PointMap
ToPointMap(const Affine & affine, double millimetres)
{
  PointMap map = PointMap().set_identity();
  for (int i = 0; i < 12; ++i)
  {
    map(i % 3, i / 3) = Turned(affine[i / 3])[i % 3] * millimetres;
  }
  return map;
}

/** An image's own coordinates are those that TransformOf gives. */
template <typename TFields>
std::optional<std::array<NamedSpace, 2>>
SpacesOf(const TFields & fields)
{
  const std::optional<Affine> own = TransformOf(fields);
  if (!own)
  {
    return std::nullopt;
  }
  std::array<NamedSpace, 2> spaces{ NamedSpace{ fields.qform_code }, NamedSpace{ fields.sform_code } };
  const double              millimetres = MillimetresPerUnitOf(fields);
  if (const PointMap toOwn = ToPointMap(*own, millimetres); HasTwoTransforms(fields) && std::isnormal(vnl_det(toOwn)))
  {
    const bool isSformOwn = *own == SformOf(fields);
    spaces[isSformOwn ? 0 : 1].fromOwn =
      ToPointMap(isSformOwn ? QformOf(fields) : SformOf(fields), millimetres) * vnl_inverse(toOwn);
  }
  return spaces;
}

/** Both transforms, each into its own space, so that both name the same anatomy. */
template <typename TFields>
void
SetTransforms(TFields & fields, const ImageFile & image)
{
  const double millimetres = MillimetresPerUnitOf(fields);
  const Affine own = AffineOf(image.WithSpaceAxes(3), millimetres);
  const auto   into = [&](const NamedSpace & space) {
    const PointMap map = space.fromOwn * ToPointMap(own, millimetres);
    const auto     column = [&](int i) { return Turned({ map(0, i), map(1, i), map(2, i) }) / millimetres; };
    return space.fromOwn.is_identity() ? own : Affine{ column(0), column(1), column(2), column(3) };
  };
  const auto [qform, sform] = image.spaces.value_or(std::array<NamedSpace, 2>());
  SetQform(fields, into(qform));
  SetSform(fields, into(sform));
  fields.qform_code = qform.code;
  fields.sform_code = sform.code;
}

/** Makes both transforms start at another pixel. */
template <typename TFields>
void
MoveOrigin(TFields & fields, const Index & offset)
{
  const auto originOf = [&](const Affine & affine) {
    const Triple<double> steps = Convert<double>(offset);
    return affine[3] + affine[0] * steps.x + affine[1] * steps.y + affine[2] * steps.z;
  };
  const Vector sform = originOf(SformOf(fields));
  const Vector qform = originOf(QformOf(fields));
  std::tie(fields.srow_x[3], fields.srow_y[3], fields.srow_z[3]) = std::tuple(sform[0], sform[1], sform[2]);
  std::tie(fields.qoffset_x, fields.qoffset_y, fields.qoffset_z) = std::tuple(qform[0], qform[1], qform[2]);
}
} // namespace cudafilters::files

#endif
