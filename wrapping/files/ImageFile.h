#ifndef cudafilters_ImageFile_h
#define cudafilters_ImageFile_h

#include "itkCommonEnums.h"
#include "vnl/vnl_matrix_fixed.h"
#include "vnl/vnl_vector_fixed.h"
#include "wrapping/catalog/AnyImage.h"

#include <array>
#include <optional>
#include <utility>
#include <vector>

/** Internal. Image files, for every host. */
namespace cudafilters::files
{
using namespace catalog; // NOLINT(google-build-using-namespace)

using Vector = vnl_vector_fixed<double, 3>;

using Turn = vnl_matrix_fixed<double, 3, 3>;

/** Takes points to points; its last column is the shift. */
using PointMap = vnl_matrix_fixed<double, 4, 4>;

Vector
UnitVector(std::size_t axis);

/** Red, green, blue and opacity. */
using Color = std::array<std::uint16_t, 4>;

/** What an output cannot hold of an image's meaning, each a phrase such as "the diffusion gradients". */
using Losses = std::vector<std::string>;

struct ImageFile;

/** All that a file says beside its pixels, in the terms of its format, which writes it again. */
class Header
{
public:
  virtual ~Header() = default;

  /** Makes an image fit to stand without this header. The image may lack pixels, and may share those that it has. */
  virtual Losses
  Detach(ImageFile & image) const = 0;

  struct Segment
  {
    /** The channel that holds it. */
    int layer;
    /** Unset if it has its layer to itself, with any value. */
    std::optional<double> label;
    std::string           name;
  };

  /** The named labels of a label map. */
  virtual std::vector<Segment>
  Segments() const
  {
    return {};
  }
};

struct Axis
{
  enum class Kind : std::uint8_t
  {
    Space,
    Time,
    Channel,
    Other
  };

  std::size_t size = 1;
  Kind        kind = Kind::Space;

  /** Positive. In space it counts the image's units of length, and in time seconds. */
  double spacing = 1;

  /** For space, a unit vector. The axes need not be at right angles. */
  Vector direction{ 0.0, 0.0, 0.0 };

  /** For the other kinds, the first coordinate. */
  double start = 0;

  /** The direction with the last bits that ITK's reader gives it, if those differ. Resampling feels those.
   */
  std::optional<Vector> itkDirection{};

  /** An axis of space, from the step between two pixels. */
  static Axis
  Along(const Vector & step, std::size_t size);

  Vector
  Step() const
  {
    return direction * spacing;
  }
};

/** A space that one of NIfTI's transforms leads into. */
struct NamedSpace
{
  /** In the numbers of NIfTI. */
  enum Code : std::int8_t
  {
    None,
    Scanner,
    Aligned ///< Any above it names a template.
  };

  int code = Scanner;

  /** From the image's own coordinates to the space's, both in the directions and millimetres of a patient's. */
  PointMap fromOwn = PointMap().set_identity();
};

/** What an image file holds. */
struct ImageFile
{
  /** From the fastest to the slowest: one to three of space, then those that count volumes. */
  std::vector<Axis> axes;
  Format            format;
  itk::IOPixelEnum  pixelKind = itk::IOPixelEnum::SCALAR;
  Block             pixels{};

  Vector origin{ 0.0, 0.0, 0.0 };
  double millimetresPerUnit = 1;

  /** Whether the coordinates grow towards a patient's left, back and head. */
  bool isInPatientSpace = false;

  /** Whether the file says how large a pixel is. */
  bool isCalibrated = true;

  /** Those of NIfTI's qform and sform. */
  std::optional<std::array<NamedSpace, 2>> spaces{};

  /** Whether the file says that its pixels are labels. */
  bool holdsLabels = false;

  /** The lowest and the highest of the values that only fill the image up. */
  std::optional<std::pair<long double, long double>> padding{};

  /** If the pixels go with directions that an output cannot turn. */
  struct Directions
  {
    /** For messages. */
    std::string name;

    /** Otherwise they count along those of space. */
    bool followAxes;
  };
  std::optional<Directions> fixedDirections{};

  /** If the pixels are indices: their colours, in 16 bits. */
  std::vector<Color> palette{};

  /** How a picture is turned for showing, in the numbers of TIFF and EXIF. */
  int orientation = 1;

  /** For formats that leave it open. */
  bool isCompressed = false;

  std::shared_ptr<const Header> header{};

  /** If this is only a part of what the header describes: where it begins. */
  std::optional<Index> cropOffset{};

  /** Whether the pixels lie on another grid than the header's. */
  bool isRegridded = false;

  /** If the anatomy has been moved in space: how that has turned its directions. */
  std::optional<Turn> turn{};

  /** Whether the pixels have another type than those that came with the header. */
  bool isRetyped = false;

  /** Whether it has fewer channels or time points than the header describes. */
  bool isPicked = false;

  /** A file for one image, with no rotation. Shares the pixels. */
  static ImageFile
  Of(const AnyImage & image);

  /** Without pixels, calibration or rotation. */
  static ImageFile
  Picture(std::size_t width, std::size_t height, Format format, itk::IOPixelEnum pixelKind);

  /** Null if the header is of another format. */
  template <typename THeader>
  const THeader *
  HeaderAs() const
  {
    return dynamic_cast<const THeader *>(header.get());
  }

  std::size_t
  SpaceAxisCount() const;

  std::size_t
  VolumeCount() const;

  /** Shares the pixels, if there are any. */
  AnyImage
  VolumeAt(std::size_t index) const;

  /** Whether there is one volume, of one slice. */
  bool
  IsPicture() const;

  /** Whether the axes are those of space, in their order, and start at its origin. */
  bool
  IsAtOrigin() const;

  /** A part of every volume, without pixels. */
  ImageFile
  CroppedTo(const Region & region) const;

  /** Every volume on another grid, without pixels. */
  ImageFile
  On(const Grid & grid) const;

  /** The header of a filter's result, if this is that of its input. */
  ImageFile
  Changed(const AnyImage & input, const AnyImage & result) const;

  /** For an image without pixels. */
  ImageFile
  WithType(PixelType type) const;

  /** Adds axes of one pixel, at right angles, until there are `count` of space. */
  ImageFile
  WithSpaceAxes(std::size_t count) const;

  /** For a format with as many coordinates as axes: adds the axes that the image's place needs. */
  ImageFile
  SpanningItsSpace() const;

  ImageFile
  InMillimetres() const;

  /** In floating point, since a damaged header may claim anything. */
  double
  Bytes() const;

  /** Of all pixels and channels. */
  std::size_t
  SampleCount() const;

  std::string_view
  PixelBytes() const;

  /** Such as "512x512x90 pixels of int16". */
  std::string
  Describe() const;

  /** Throws if the pixels cannot fit into memory. */
  void
  Allocate();
};

/** None for a unit that is no length. */
std::optional<double>
MillimetresPer(std::string_view unit);

/** In ASCII, for a length that MillimetresPer gives. */
std::string
NameOfUnit(double millimetres);
} // namespace cudafilters::files

#endif
