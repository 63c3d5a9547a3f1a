#ifndef cudafilters_UserRecipe_h
#define cudafilters_UserRecipe_h

#include "wrapping/catalog/Filter.h"
#include "wrapping/catalog/Survey.h"

namespace cudafilters::catalog
{
/** What a host knows about its first input, besides the pixel type and the grid. */
struct Provenance
{
  /** Unset if the spacing has no physical unit. */
  std::optional<double> millimetresPerUnit = 1;

  /** The range of the padding values, such as those around a CT's field of view. */
  std::optional<std::pair<Number, Number>> padding{};

  /** For a masked array: a further input, of bytes that are 0 where the first one is masked and 1 elsewhere. */
  std::optional<Slot> shown{};

  /** Whether the result can be stored as real numbers. */
  bool mayBecomeReal = true;
};

/** Gives a recipe access to the pixels that its defaults depend on. */
struct PixelSource
{
  /** Passes an image of the recipe to the visitor, in parts. Empty while only the header has been read. */
  std::function<void(Slot image, const PartVisitor &)> show{};

  /** Must return false if the host cannot tell. */
  std::function<bool()> areInputsFinite = [] { return true; };

  /** Whether to assume that an integer image is a mask while only the header has been read. */
  bool guessesMask = false;
};

enum class Meaning : std::uint8_t
{
  Labels,
  Mask
};

/** A recipe for the command, the Python functions, the viewer and Slicer. Where ITK's defaults would give another
 * result than its user means, it takes others or refuses. Recipe's own members keep ITK's. */
class UserRecipe : public Recipe
{
public:
  explicit UserRecipe(const Images & inputs, const Provenance & provenance = {});

  Slot
  AddForUser(Call call, const Slots & operands, const PixelSource & pixelSource);

  /** For an image whose file or type says what it holds. */
  void
  Declare(Slot image, Meaning meaning)
  {
    m_Meanings[image] = meaning;
  }

  std::optional<Meaning>
  MeaningOf(Slot image) const
  {
    const auto found = m_Meanings.find(image);
    return found != m_Meanings.end() ? std::optional(found->second) : std::nullopt;
  }

private:
  friend class InputImage;

  /** The call that made an image, and its first input. */
  struct Origin
  {
    Call call;
    Slot input;
  };

  /** Turns a full width into a sigma and a size into pixels. Refuses metric units for an image that has none. */
  void
  SettleUnits(Call & call, const AnyImage & image) const;

  /** Adds the call so that NaNs and padding do not spoil valid pixels. This and the next three are in UserGaps.cxx. */
  Slot
  AddAroundGaps(const Call & call, Slots operands, const PixelSource & pixelSource);

  /** Bytes that are 0 on the padding or the hidden pixels, and 1 elsewhere. */
  Slot
  WhereMeasured(Slot image);

  /** If the call is a resampling, resamples this mask in the same way. Otherwise returns the mask as it is. */
  Slot
  Follow(Slot bytes, Call call, Number outside);

  bool
  MayHoldNonFinite(const PixelSource & pixelSource) const;

  /** A volume of one slice is filtered in two dimensions. */
  Slot
  AddInOwnDimension(Call call, Slots operands);

  Slot
  AddInWorkingType(Call call, Slots operands);

  Provenance              m_Provenance;
  std::map<Slot, Origin>  m_Origins;
  std::map<Slot, Meaning> m_Meanings;
};

/** Refuses a grid whose axes are not at right angles, on which the command would measure wrong distances. */
void
DemandRightAngles(const AnyImage & image, std::string_view command);

/** A call's first input, as Filter::ChooseDefaults sees it. Questions about its values may read all pixels. */
class InputImage
{
public:
  InputImage(const UserRecipe & recipe, Slot slot, const PixelSource & pixelSource)
    : m_Recipe(recipe)
    , m_Slot(slot)
    , m_Pixels(pixelSource)
  {}

  const Recipe &
  GetRecipe() const
  {
    return m_Recipe;
  }

  const AnyImage &
  Image() const
  {
    return m_Recipe[m_Slot];
  }

  bool
  SaysLabels() const
  {
    return m_Recipe.m_Meanings.count(m_Slot) != 0;
  }

  /** Guesses from the pixels. It is false for real numbers, as IsMask is. */
  bool
  LooksLikeLabels() const;

  bool
  IsMask() const;

  Number
  Lowest() const;

  /** Makes real numbers of integers, unless the call names a type. */
  void
  PreferReals(Call & call) const;

private:
  /** Whether an earlier step made it from grey values. Then there is no need to compute it just to look at it. */
  bool
  DescendsFromGrey() const;

  Parts
  GetParts() const;

  const UserRecipe &  m_Recipe;
  Slot                m_Slot;
  const PixelSource & m_Pixels;
};
} // namespace cudafilters::catalog

#endif
