// NIfTI-1, NIfTI-2 and Analyze 7.5. The files are read here, since niftilib's reader turns NaN into 0, looks for the
// pixels of a.nii.gz in a.nii, and inflates slowly.
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/Formats.h"
#include "wrapping/files/formats/nifti/NiftiHeader.h"

namespace cudafilters::files
{
namespace
{
namespace fs = std::filesystem;

template <typename TFields>
void
DescribeAxes(const TFields & fields, bool hasComponentAxis, ImageFile & image)
{
  const int    timeUnit = XYZT_TO_TIME(fields.xyzt_units);
  const double millimetres = MillimetresPerUnitOf(fields);
  const double seconds = timeUnit == NIFTI_UNITS_MSEC ? 1e-3 : timeUnit == NIFTI_UNITS_USEC ? 1e-6 : 1;

  const std::optional<Affine> affine = TransformOf(fields);
  image.origin = affine ? Turned((*affine)[3]) * millimetres : image.origin;
  for (int i = 0; i < fields.dim[0]; ++i)
  {
    Require(fields.dim[i + 1] >= 0, "the header is damaged: it has a negative size");
    Axis axis{ static_cast<std::size_t>(fields.dim[i + 1]), Axis::Kind::Other, PixelSize(fields, i) };
    if (i < 3)
    {
      const Vector step = affine ? Turned((*affine)[i]) : Vector(0.0);
      axis = Axis::Along(std::isnormal(step.magnitude()) ? step : UnitVector(i) * axis.spacing, axis.size);

      // The length of a column of floats is only nearly the pixel's size, which ITK filters with.
      const bool agrees = std::abs(axis.spacing / PixelSize(fields, i) - 1) < 1e-3;
      axis.spacing = (agrees ? PixelSize(fields, i) : axis.spacing) * millimetres;
    }
    else if (i == 3)
    {
      axis = { axis.size, Axis::Kind::Time, axis.spacing * seconds, axis.direction, fields.toffset * seconds };
    }
    if (i != ComponentAxis || !hasComponentAxis)
    {
      image.axes.push_back(axis);
    }
  }
  while (image.axes.size() > (hasComponentAxis ? 2 : 3) && image.axes.back().size == 1)
  {
    image.axes.pop_back();
  }
}

template <typename TFields>
ImageFile
Describe(const TFields & fields)
{
  constexpr int firstCiftiIntent = 3000;
  Require(fields.dim[0] >= 1 && fields.dim[0] <= 7, "the header is damaged: it does not have 1 to 7 axes");
  Require(fields.intent_code / 100 != firstCiftiIntent / 100, "a CIFTI file holds a matrix, not an image");
  const auto * type = std::find_if(
    std::begin(DataTypes), std::end(DataTypes), [&](const DataType & each) { return each.code == fields.datatype; });
  Require(type != std::end(DataTypes),
          "pixels of type " + std::string(nifti_datatype_string(fields.datatype)) + " are not supported");

  ImageFile image{ {}, type->format, type->kind };
  image.isInPatientSpace = true;
  const bool isTensor = fields.intent_code == NIFTI_INTENT_SYMMATRIX;
  const bool hasComponentAxis =
    (isTensor || fields.intent_code == NIFTI_INTENT_VECTOR || fields.intent_code == NIFTI_INTENT_DISPVECT) &&
    type->kind == Kind::SCALAR && fields.dim[0] > 4 && fields.dim[5] > 1 && fields.dim[5] < 1 << 15;
  if (hasComponentAxis)
  {
    image.format.channels = static_cast<int>(fields.dim[5]);
    image.pixelKind = isTensor ? Kind::SYMMETRICSECONDRANKTENSOR : Kind::VECTOR;
  }
  DescribeAxes(fields, hasComponentAxis, image);
  image.spaces = SpacesOf(fields);
  image.holdsLabels = SaysLabels(fields.intent_code);
  if (hasComponentAxis && fields.intent_code != NIFTI_INTENT_VECTOR)
  {
    image.fixedDirections = { isTensor ? "its tensors" : "its displacements", isTensor };
  }
  return image;
}

template <typename TFields>
OpenFile
OpenVersion(InputFile &         input,
            const std::string & size,
            Endian              endian,
            const Path &        headerPath,
            const Path &        pixelsPath)
{
  const auto        header = std::make_shared<NiftiHeader<TFields>>();
  const std::size_t fieldBytes = FromBytes(size, endian);
  header->endian = endian;
  std::memcpy(&header->fields, size.data(), size.size());
  input.Read(reinterpret_cast<char *>(&header->fields) + size.size(), fieldBytes - size.size());
  if (endian != NativeEndian())
  {
    SwapFields(header->fields);
  }

  const bool isSingle = headerPath == pixelsPath;
  const auto stated = static_cast<double>(header->fields.vox_offset);
  Require(!isSingle || !header->IsAnalyze(), NotOfItsFormat(headerPath));
  Require(stated >= 0 && stated < 1 << 30, "the header is damaged: its pixels have no valid offset");
  const std::size_t offset = std::max<std::size_t>(stated, isSingle ? fieldBytes + ExtenderBytes : 0);
  header->extensions = input.ReadUpTo((isSingle ? offset : 1 << 30) - fieldBytes);

  OpenFile           file{ Describe(header->Meaning()) };
  const StoredPixels stored{
    { { pixelsPath } }, file.image.format.type, file.image.Bytes(), endian, CompressionOf(pixelsPath, isSingle), offset
  };
  if (!header->Scale().IsIdentity() && !IsFloatingPoint(stored.type))
  {
    file.image.format.type = SizeOf(stored.type) < 4 ? PixelType::Float32 : PixelType::Float64;
  }
  if (header->IsAnalyze() && fs::exists(headerPath.parent_path() / (StemOf(headerPath) + ".mat")))
  {
    file.warnings.emplace_back("the transform in SPM's .mat file is not read");
  }
  for (const char * extension : { ".bvec", ".bvecs" })
  {
    if (const std::string name = StemOf(headerPath) + extension; fs::exists(headerPath.parent_path() / name))
    {
      file.image.fixedDirections = { "the diffusion gradients in '" + name + "'", true };
    }
  }
  file.image.header = header;
  file.stored = stored;
  file.companions = { headerPath };
  file.readPixels = [stored, scale = header->Scale()](ImageFile & image) {
    const Block pixels = Permuted(stored.Read(), stored.type, StoredSizes(image), ComponentsFirst);
    image.pixels = pixels;
    if (image.format.type != stored.type)
    {
      image.Allocate();
    }
    if (!scale.IsIdentity())
    {
      MapSamples({ pixels.get(), stored.type }, { image.pixels.get(), image.format.type }, image.SampleCount(), scale);
    }
  };
  return file;
}

/** For an image from another format. Whatever counts its volumes comes after three axes of space. */
void
WriteAfresh(ImageFile image, Draft & draft)
{
  const bool      hasComponentAxis = StoredSizes(image)[2] > 1;
  const ImageFile inSpace = image.WithSpaceAxes(3);
  image = image.VolumeCount() > 1 || hasComponentAxis ? inSpace : image;
  TransposeTensors(image);
  std::vector<Axis> axes = image.axes;
  if (hasComponentAxis)
  {
    axes.resize(std::max(axes.size(), ComponentAxis));
    axes.insert(axes.begin() + ComponentAxis, Axis{ static_cast<std::size_t>(image.format.channels) });
  }

  NiftiHeader<Nifti1Fields> header;
  Nifti1Fields &            fields = header.fields;
  fields.sizeof_hdr = Nifti1Bytes;
  std::memcpy(fields.magic, "n+1", sizeof(fields.magic));
  fields.dim[0] = static_cast<short>(axes.size());
  axes.resize(7);
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
  {
    fields.dim[axis + 1] = static_cast<short>(axes[axis].size);
    fields.pixdim[axis + 1] = static_cast<float>(axes[axis].spacing);
  }
  fields.toffset = static_cast<float>(axes[3].start);
  fields.xyzt_units = NIFTI_UNITS_MM | NIFTI_UNITS_SEC;
  fields.scl_slope = 1;
  if (hasComponentAxis)
  {
    const bool isTensor = image.pixelKind == Kind::SYMMETRICSECONDRANKTENSOR;
    fields.intent_code = isTensor ? NIFTI_INTENT_SYMMATRIX : NIFTI_INTENT_VECTOR;
    fields.intent_p1 = isTensor ? std::floor(std::sqrt(2.0F * static_cast<float>(image.format.channels))) : 0;
  }
  SetTransforms(fields, inSpace);
  header.Write(image, draft);
}

class Nifti : public FormatWith<AnyNiftiHeader>
{
public:
  OpenFile
  Open(const Path & path, const ReadOptions & /*options*/) const override
  {
    const Path headerPath = FindHalf(PairOf(path).first);
    const Path pixelsPath = FindHalf(PairOf(path).second);
    Require(fs::is_regular_file(headerPath), "its header '" + headerPath.filename().string() + "' is missing");

    InputFile         input(headerPath, CompressionOf(headerPath, true));
    const std::string size = input.ReadUpTo(4);
    for (const Endian endian : { Endian::Little, Endian::Big })
    {
      if (FromBytes(size, endian) == Nifti1Bytes)
      {
        return OpenVersion<Nifti1Fields>(input, size, endian, headerPath, pixelsPath);
      }
      if (FromBytes(size, endian) == Nifti2Bytes)
      {
        return OpenVersion<Nifti2Fields>(input, size, endian, headerPath, pixelsPath);
      }
    }
    throw std::runtime_error(NotOfItsFormat(path));
  }

  bool
  KeepsHeader(const ImageFile & image, const Path & path) const override
  {
    const auto * header = image.HeaderAs<AnyNiftiHeader>();
    return header->Suits(image) && (!image.isRegridded || CanHold(image)) &&
           (!header->IsAnalyze() ||
            (PairOf(path).first != PairOf(path).second && !image.cropOffset && !image.isRegridded));
  }

  bool
  CanHold(const ImageFile & image) const override
  {
    const auto fits = [](const Axis & axis) { return axis.size < 1 << 15; };
    return std::all_of(image.axes.begin(), image.axes.end(), fits) && image.format.channels < 1 << 15 &&
           image.axes.size() - image.SpaceAxisCount() <= 3;
  }

  void
  Write(const ImageFile & image, Draft & draft, Losses & /*losses*/) const override
  {
    const auto * header = image.HeaderAs<AnyNiftiHeader>();
    header != nullptr ? header->Write(image, draft) : WriteAfresh(image, draft);
  }
};
} // namespace

const FileFormat &
NiftiFormat()
{
  static const Nifti format;
  return format;
}
} // namespace cudafilters::files
