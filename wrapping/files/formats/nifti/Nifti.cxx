// NIfTI-1, NIfTI-2 and Analyze 7.5. The files are read here, since niftilib's reader turns NaN into 0, looks for the
// pixels of a.nii.gz in a.nii, and inflates slowly.
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/Formats.h"
#include "wrapping/files/formats/nifti/NiftiFields.h"
#include "wrapping/files/formats/nifti/NiftiFiles.h"

namespace cudafilters::files
{
namespace
{
bool
SaysLabels(int intent)
{
  return intent == NIFTI_INTENT_LABEL || intent == NIFTI_INTENT_NEURONAME;
}

namespace fs = std::filesystem;
using Kind = itk::IOPixelEnum;

/** After the fields; the first byte says whether extensions follow. */
constexpr std::size_t ExtenderBytes = 4;

/** A vector's components lie along this axis, after space and time. */
constexpr std::size_t ComponentAxis = 4;

struct DataType
{
  int    code;
  Format format;
  Kind   kind = Kind::SCALAR;
};

constexpr DataType DataTypes[] = { { DT_UINT8, { PixelType::UInt8 } },
                                   { DT_INT8, { PixelType::Int8 } },
                                   { DT_UINT16, { PixelType::UInt16 } },
                                   { DT_INT16, { PixelType::Int16 } },
                                   { DT_UINT32, { PixelType::UInt32 } },
                                   { DT_INT32, { PixelType::Int32 } },
                                   { DT_UINT64, { PixelType::UInt64 } },
                                   { DT_INT64, { PixelType::Int64 } },
                                   { DT_FLOAT32, { PixelType::Float32 } },
                                   { DT_FLOAT64, { PixelType::Float64 } },
                                   { DT_COMPLEX64, { PixelType::Float32, 2 }, Kind::COMPLEX },
                                   { DT_COMPLEX128, { PixelType::Float64, 2 }, Kind::COMPLEX },
                                   { DT_RGB24, { PixelType::UInt8, 3 }, Kind::RGB },
                                   { DT_RGBA32, { PixelType::UInt8, 4 }, Kind::RGBA } };

/** That of a single component, unless there is one for whole pixels. */
const DataType &
DataTypeOf(const ImageFile & image)
{
  return *std::find_if(std::rbegin(DataTypes), std::rend(DataTypes), [&](const DataType & each) {
    return each.format.type == image.format.type &&
           (each.kind == Kind::SCALAR ||
            (each.kind == image.pixelKind && each.format.channels == image.format.channels));
  });
}

/** The sizes of the stored array: within a pixel, along space and time, along ComponentAxis, and beyond it. */
std::vector<std::size_t>
StoredSizes(const ImageFile & image)
{
  std::vector<std::size_t> sizes(4, 1);
  sizes[DataTypeOf(image).kind == Kind::SCALAR ? 2 : 0] = image.format.channels;
  for (std::size_t axis = 0; axis < image.axes.size(); ++axis)
  {
    sizes[axis < ComponentAxis ? 1 : 3] *= image.axes[axis].size;
  }
  return sizes;
}

const std::vector<std::size_t> ComponentsFirst{ 0, 2, 1, 3 };

/** Calls `change(components)` for each pixel of a copy. */
template <typename TChange>
void
ChangePixels(ImageFile & image, TChange change)
{
  if (image.pixels)
  {
    image.pixels = CopyOf(image.PixelBytes());
    VisitPixelType(image.format.type, [&](auto zero) {
      for (std::size_t i = 0, count = image.SampleCount(); i < count; i += image.format.channels)
      {
        change(reinterpret_cast<decltype(zero) *>(image.pixels.get()) + i);
      }
    });
  }
}

/** NIfTI stores a symmetric tensor's lower triangle, and ITK its upper. */
void
TransposeTensors(ImageFile & image)
{
  if (image.pixelKind == Kind::SYMMETRICSECONDRANKTENSOR && image.format.channels == 6)
  {
    ChangePixels(image, [](auto * components) { std::swap(components[2], components[3]); });
  }
}

class AnyNiftiHeader : public Header
{
public:
  virtual bool
  IsAnalyze() const = 0;

  /** Whether its axes and its kind of pixel go with the image's type. */
  virtual bool
  Suits(const ImageFile & image) const = 0;

  virtual void
  Write(const ImageFile & image, Draft & draft) const = 0;
};

template <typename TFields>
class NiftiHeader : public AnyNiftiHeader
{
public:
  TFields     fields{};
  std::string extensions; ///< With the extender, in the file's byte order.
  Endian      endian = NativeEndian();

  bool
  IsAnalyze() const override
  {
    return fields.magic[0] != 'n' || (fields.magic[1] != '+' && fields.magic[1] != 'i') || fields.magic[3] != 0;
  }

  bool
  Suits(const ImageFile & image) const override
  {
    const bool isCompound = fields.datatype == DT_RGB24 || fields.datatype == DT_RGBA32 ||
                            fields.datatype == DT_COMPLEX64 || fields.datatype == DT_COMPLEX128;
    const bool isOneVolume = fields.dim[0] == 4 && image.axes.size() == 3;
    return isCompound == (DataTypeOf(image).kind != Kind::SCALAR) && (!image.isPicked || isOneVolume);
  }

  /** Analyze uses the places of NIfTI's later fields for other things. SPM put its scale where NIfTI's is. */
  TFields
  Meaning() const
  {
    TFields meaning = fields;
    if (IsAnalyze())
    {
      meaning.sform_code = meaning.qform_code = meaning.intent_code = meaning.xyzt_units = 0;
      meaning.toffset = 0;
    }
    return meaning;
  }

  LinearMap
  Scale() const
  {
    const bool isScaled =
      std::isnormal(fields.scl_slope) && fields.datatype != DT_RGB24 && fields.datatype != DT_RGBA32;
    return isScaled ? LinearMap{ fields.scl_slope, std::isfinite(fields.scl_inter) ? fields.scl_inter : 0.0 }
                    : LinearMap{};
  }

  Losses
  Detach(ImageFile & image) const override
  {
    const TFields meaning = Meaning();
    Losses        losses;
    if (HasTwoTransforms(meaning))
    {
      losses.emplace_back(meaning.sform_code == NIFTI_XFORM_SCANNER_ANAT ? "the qform" : "the sform");
    }
    if (meaning.intent_code == NIFTI_INTENT_DISPVECT && image.format.channels == 3 && IsSigned(image.format.type))
    {
      ChangePixels(image, [](auto * vector) { std::transform(vector, vector + 2, vector, std::negate()); });
    }
    else if (meaning.intent_code != 0 && meaning.intent_code != NIFTI_INTENT_VECTOR &&
             meaning.intent_code != NIFTI_INTENT_SYMMATRIX)
    {
      losses.push_back("the intent '" + std::string(nifti_intent_string(meaning.intent_code)) + "'");
    }
    if (!IsAnalyze() && !extensions.empty() && extensions.front() != 0)
    {
      losses.emplace_back("the header's extensions");
    }
    TransposeTensors(image);
    return losses;
  }

  void
  Write(const ImageFile & image, Draft & draft) const override
  {
    const std::vector<std::size_t> sizes = StoredSizes(image);
    Block                          pixels = Unpermuted(image.pixels, image.format.type, sizes, ComponentsFirst);
    if (endian != NativeEndian())
    {
      pixels = pixels == image.pixels ? CopyOf(image.PixelBytes()) : pixels;
      SwapBytes(pixels.get(), image.SampleCount(), SizeOf(image.format.type), endian);
    }
    const std::string_view bytes(reinterpret_cast<const char *>(pixels.get()), image.PixelBytes().size());

    const auto [headerName, pixelsName] = PairOf(draft.Name());
    if (headerName == pixelsName)
    {
      WriteParts(draft.Main(), { Bytes(image, true), bytes });
      return;
    }
    const auto draftOf = [&](const Path & name) { return name == draft.Name() ? draft.Main() : draft.Add(name); };
    WriteParts(draftOf(headerName), { Bytes(image, false) });
    WriteParts(draftOf(pixelsName), { bytes });
  }

private:
  std::string
  Bytes(const ImageFile & image, bool arePixelsNext) const
  {
    TFields result = fields;
    result.datatype = DataTypeOf(image).code;
    result.bitpix = 8 * DataTypeOf(image).format.Bytes();
    if (!Scale().IsIdentity())
    {
      result.scl_slope = 1;
      result.scl_inter = 0;
    }
    if (image.isRetyped) // The range to show may be that of other values.
    {
      result.cal_min = result.cal_max = 0;
    }
    if (SaysLabels(result.intent_code) && !image.holdsLabels)
    {
      result.intent_code = NIFTI_INTENT_NONE;
    }
    if (image.isPicked)
    {
      result.dim[0] = 3;
      result.dim[4] = 1;
    }
    if (image.cropOffset)
    {
      MoveOrigin(result, *image.cropOffset);
    }
    if (image.isRegridded || (image.turn && !IsAnalyze()))
    {
      SetTransforms(result, image);
    }
    for (std::size_t axis = 0; axis < image.SpaceAxisCount() && (image.cropOffset || image.isRegridded); ++axis)
    {
      result.dim[axis + 1] = image.axes[axis].size;
      result.pixdim[axis + 1] =
        image.isRegridded ? image.axes[axis].spacing / MillimetresPerUnitOf(fields) : fields.pixdim[axis + 1];
      result.slice_code = result.slice_start = result.slice_end = 0;
    }

    const std::size_t size = fields.sizeof_hdr;
    std::string       rest = extensions;
    if (arePixelsNext)
    {
      rest.resize(RoundUp<std::size_t>(size + std::max(rest.size(), ExtenderBytes), 16) - size);
    }
    result.vox_offset = arePixelsNext ? size + rest.size() : 0;
    if (!IsAnalyze())
    {
      result.magic[1] = arePixelsNext ? '+' : 'i';
    }
    if (endian != NativeEndian())
    {
      SwapFields(result);
    }
    return std::string(reinterpret_cast<const char *>(&result), size) + rest;
  }
};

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
