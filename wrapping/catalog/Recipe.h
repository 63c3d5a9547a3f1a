#ifndef cudafilters_Recipe_h
#define cudafilters_Recipe_h

#include "wrapping/catalog/Call.h"

namespace cudafilters::catalog
{
/** The number of an image in a recipe. */
using Slot = std::size_t;
using Slots = std::vector<Slot>;

/** Filters that lead from some images to one: a single filter, a chain, or a chain with branches.
 * Every member that adds steps returns the slot of their result, and may throw std::invalid_argument. */
class Recipe
{
public:
  struct Line
  {
    Call call;

    /** The first input, and then one for each parameter that takes an image. */
    Slots operands;
  };

  /** The lines from `begin` to before `end` stand for a user's call of `filter`. */
  struct UserCall
  {
    const Filter * filter;
    std::size_t    begin;
    std::size_t    end;
  };

  /** The inputs take the first slots, and need no pixels. The result is the first of them until another is set. */
  explicit Recipe(const Images & inputs, double millimetresPerUnit = 1);

  /** Adds a call with ITK's defaults. It resolves the call for its input, and adds the casts for key::Type. */
  Slot
  Add(Call call, Slots operands);

  /** Adds a resolved call, without any further step. */
  Slot
  Append(Call call, Slots operands);

  /** ITK's cast. Adds no step if the type is already right. */
  Slot
  Cast(Slot image, PixelType type);

  /** The same, but a value that the type lacks becomes the nearest that it has. */
  Slot
  Saturate(Slot image, PixelType type);

  /** ITK's clamp to the whole range of key::Type, if the call has one. */
  Slot
  ClampToType(Slot image, const Call & call);

  /** A constant operand for Combine. The type must hold the number. */
  Slot
  Constant(PixelType type, Number number);

  /** Arithmetic on two images of one type and grid, or on an image and a constant. */
  Slot
  Combine(Operation operation, Slot a, Slot b);

  /** The same pixels in the same order in memory, with the dimension, spacing and placement of `like`. Axis i is the
   * input's axis `order[i]`, and `shift` is added to the indices. */
  Slot
  Rearrange(Slot image, const Int3 & order, const Index & shift, const Reference & like);

  /** Crops an image to a region, or repeats its edge up to it. */
  Slot
  Reframe(Slot image, const Region & frame);

  /** Refuses a second image that does not lie on the first one's pixels. */
  void
  DemandSameGrid(const Call & call, const Parameter & second, const Slots & operands) const;

  /** Puts an input that no step has read yet on the grid of another image. */
  void
  PlaceInput(Slot input, Slot like);

  /** The filter that all steps stand for, or null. */
  const Filter *
  SoleFilter() const;

  void
  SetResult(Slot result)
  {
    m_Result = result;
  }

  Slot
  Result() const
  {
    return m_Result;
  }

  std::size_t
  InputCount() const
  {
    return m_Images.size() - m_Lines.size();
  }

  /** The calls in their order. Their results take the slots after those of the inputs. */
  const std::vector<Line> &
  Lines() const
  {
    return m_Lines;
  }

  const std::vector<UserCall> &
  UserCalls() const
  {
    return m_UserCalls;
  }

  /** Without pixels. */
  const AnyImage &
  operator[](Slot slot) const
  {
    return m_Images.at(slot);
  }

  /** A copy of the recipe for inputs that cover other regions, such as slabs. */
  Recipe
  For(const Images & inputs) const;

  /** A copy of a recipe that resamples one input. It reads a part of that, and makes a part of the result. */
  Recipe
  ForPart(const Region & input, const Region & output) const;

  /** Says that it will only run in parts, so that its images need not fit into memory. */
  void
  SetRunsInParts()
  {
    m_RunsInParts = true;
  }

  bool
  RunsInParts() const
  {
    return m_RunsInParts;
  }

  /** A copy of the recipe, with morphology algorithms that ITK gets right on these images. */
  Recipe
  WithReliableAlgorithms() const;

  double
  MillimetresPerUnit() const
  {
    return m_MillimetresPerUnit;
  }

  void
  Warn(std::string warning)
  {
    m_Warnings.push_back(std::move(warning));
  }

  const std::vector<std::string> &
  Warnings() const
  {
    return m_Warnings;
  }

protected:
  /** Brings the first operand into the type that the call works in, and resolves the call. */
  void
  Prepare(Call & call, Slots & operands);

  /** Records that the lines from this one on make up one filter, which the log names, and whose measures are shown. */
  void
  NoteUserCall(const Filter & filter, std::size_t firstLine)
  {
    m_UserCalls.push_back({ &filter, firstLine, m_Lines.size() });
  }

private:
  std::vector<UserCall>    m_UserCalls;
  bool                     m_RunsInParts = false;
  Images                   m_Images;
  std::vector<Line>        m_Lines;
  Slot                     m_Result = 0;
  double                   m_MillimetresPerUnit;
  std::vector<std::string> m_Warnings;
};

/** The narrowest type that holds both. Failing that, `double` if either is real, or else the first. */
PixelType
CommonType(PixelType first, PixelType second);

/** Picks the elements with these indices. */
template <typename T>
std::vector<T>
Gather(const std::vector<T> & all, const Slots & slots)
{
  std::vector<T> some;
  std::transform(slots.begin(), slots.end(), std::back_inserter(some), [&](Slot slot) { return all.at(slot); });
  return some;
}
} // namespace cudafilters::catalog

#endif
