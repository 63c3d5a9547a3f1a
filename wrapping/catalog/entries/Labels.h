#ifndef cudafilters_entries_Labels_h
#define cudafilters_entries_Labels_h

#include "cuda/labels/LabelWindows.h"
#include "wrapping/catalog/entries/Untyped.h"

/** What users ask for and ITK lacks: margins, islands, and filters for all labels at once. */
namespace cudafilters::catalog::entry
{
struct OnAllLabels : UntypedFilter
{
  using UntypedFilter::UntypedFilter;

  bool
  TakesLabels(const Call & /*call*/) const override
  {
    return true;
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;
};

/** The host runs the plan's own steps. */
struct LabelWindow : OnAllLabels
{
  using OnAllLabels::OnAllLabels;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

struct LabelMedian : LabelWindow
{
  LabelMedian()
    : LabelWindow(
        { "LabelMedian", "median", "", Gives::Selection, { key::Radius, key::Labels }, key::Labels.name, "true" })
  {}

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;
};

struct LabelMorphology : LabelWindow
{
  LabelMorphology(std::string_view name, std::string_view command)
    : LabelWindow({ name,
                    command,
                    "",
                    Gives::Selection,
                    { key::Radius, key::Shape, key::SafeBorder.Help(""), key::Labels },
                    key::Labels.name,
                    "true" })
  {}

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;
};

struct LabelDilate : LabelMorphology
{
  LabelDilate()
    : LabelMorphology("LabelDilate", "dilate")
  {}
};

struct LabelErode : LabelMorphology
{
  LabelErode()
    : LabelMorphology("LabelErode", "erode")
  {}
};

struct LabelOpening : LabelMorphology
{
  LabelOpening()
    : LabelMorphology("LabelOpening", "open")
  {}
};

struct LabelClosing : LabelMorphology
{
  LabelClosing()
    : LabelMorphology("LabelClosing", "close")
  {}
};

struct Margin : LabelWindow
{
  static constexpr auto Within = Key<Vicinity>("within");

  Margin()
    : LabelWindow({ "Margin",
                    "margin",
                    "Grow or shrink a mask by a true distance",
                    Gives::Selection,
                    { key::Distance, key::Labels, Within } },
                  Span::AllAxes)
  {}

  void
  Check(const Call & call) const override;

  void
  ChooseDefaults(Call & call, const Subject & input) const override;

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override;

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  bool
  KeepsUnits(const Call & call) const override
  {
    return call[key::Labels];
  }
};

struct Islands : OnAllLabels
{
  Islands()
    : OnAllLabels({ "Islands",
                    "islands",
                    "Remove small objects, or keep the largest",
                    Gives::Selection,
                    { key::KeepLargest, key::MinSize, key::FullyConnected, key::Labels } },
                  Span::WholeImage)
  {}

  void
  Check(const Call & call) const override;

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

struct LabelFillhole : OnAllLabels
{
  static constexpr auto Dimension = Key<int>("dimension");

  LabelFillhole()
    : OnAllLabels({ "LabelFillhole",
                    "fill-holes",
                    "",
                    Gives::Selection,
                    { key::FullyConnected, key::Labels, Dimension },
                    key::Labels.name,
                    "true" },
                  Span::WholeImage)
  {}

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

/** Only other filters' steps. */
struct Split : Filter
{
  static constexpr auto Height =
    key::Height.Help("In the spacing's unit; a neck must be this much narrower than both sides").Default("0.5");

  Split()
    : Filter(
        { "Split", "split", "Number the objects of a mask, and split those that touch", Gives::Labels, { Height } },
        Span::WholeImage)
  {}

  void
  Check(const Call & call) const override;

  void
  ChooseDefaults(Call & call, const Subject & input) const override;

  bool
  TakesLabels(const Call & /*call*/) const override
  {
    return true;
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override;
};

/** Refuses labels that the new type cannot hold. */
struct LabelCast : Cast
{
  LabelCast()
    : Cast("LabelCast", "", "")
  {}

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

using Labels = std::tuple<Margin,
                          Islands,
                          Split,
                          LabelMedian,
                          LabelDilate,
                          LabelErode,
                          LabelOpening,
                          LabelClosing,
                          LabelFillhole,
                          LabelCast>;
} // namespace cudafilters::catalog::entry

#endif
