#ifndef cudafilters_NiftiHeader_h
#define cudafilters_NiftiHeader_h

#include "wrapping/files/FileFormat.h"
#include "wrapping/files/bytes/Samples.h"
#include "wrapping/files/formats/nifti/NiftiFields.h"
#include "wrapping/files/formats/nifti/NiftiFiles.h"

/** The header of a NIfTI file, which writes itself again with new pixels; and how the format lays those out. */
namespace cudafilters::files
{
inline bool
SaysLabels(int intent)
{
  return intent == NIFTI_INTENT_LABEL || intent == NIFTI_INTENT_NEURONAME;
}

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

inline constexpr DataType DataTypes[] = { { DT_UINT8, { PixelType::UInt8 } },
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
inline const DataType &
DataTypeOf(const ImageFile & image)
{
  return *std::find_if(std::rbegin(DataTypes), std::rend(DataTypes), [&](const DataType & each) {
    return each.format.type == image.format.type &&
           (each.kind == Kind::SCALAR ||
            (each.kind == image.pixelKind && each.format.channels == image.format.channels));
  });
}

/** The sizes of the stored array: within a pixel, along space and time, along ComponentAxis, and beyond it. */
inline std::vector<std::size_t>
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

inline const std::vector<std::size_t> ComponentsFirst{ 0, 2, 1, 3 };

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
inline void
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

} // namespace cudafilters::files

#endif
