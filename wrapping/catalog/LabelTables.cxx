#include "wrapping/catalog/LabelTables.h"

#include "wrapping/catalog/UserRecipe.h"

#include <sstream>

namespace cudafilters::catalog
{
namespace
{
using Kind = Column::Kind;

/** One layer, as integers. Many programs store labels as real numbers. */
AnyImage
LayerOf(const AnyImage & labels, int layer)
{
  AnyImage plane = labels.format.channels > 1 ? labels.Channel(layer) : labels;
  if (!IsFloatingPoint(plane.format.type))
  {
    return plane;
  }
  AnyImage whole = plane.WithType(PixelType::Int64).Allocated();
  VisitPixelType(plane.format.type, [&](auto zero) {
    const auto * pixels = plane.Data<decltype(zero)>();
    std::transform(pixels, pixels + Volume(plane.region.Size()), whole.Data<std::int64_t>(), [](auto pixel) {
      const auto value = static_cast<double>(pixel);
      if (!(std::abs(value) < 0x1p63) || value != std::trunc(value))
      {
        std::ostringstream text;
        text << "labels are whole numbers, and this image holds " << value << "; for a mask, threshold it first";
        throw std::invalid_argument(text.str());
      }
      return static_cast<std::int64_t>(value);
    });
  });
  return whole;
}

/** A volume of one slice is measured as a picture. */
AnyImage
InOwnDimension(AnyImage image)
{
  if (image.dimension == 3 && image.region.Size().z == 1)
  {
    image = { image.format,
              2,
              { { image.region.begin.x, image.region.begin.y }, { image.region.end.x, image.region.end.y, 1 } },
              { image.spacing.x, image.spacing.y, 1 },
              image.pixels,
              InDimension(image.placement, 2) };
  }
  return image;
}

/** Appends rows to a table. Every part must add the same columns in the same order. */
class TablePart
{
public:
  /** `found` are the labels that have pixels. */
  TablePart(LabelTable & table, const std::vector<Number> & found, int layer, const TableOptions & options)
    : m_Table(table)
  {
    for (const Number label : options.labels)
    {
      m_Rows[label] = std::nullopt;
    }
    for (const auto & [segment, name] : options.names)
    {
      if (options.labels.empty() && segment.first == layer && segment.second != 0)
      {
        m_Rows[segment.second] = std::nullopt;
      }
    }
    for (std::size_t place = 0; place < found.size(); ++place)
    {
      if (options.labels.empty() || m_Rows.count(found[place]) != 0)
      {
        m_Rows[found[place]] = place;
      }
    }
    Column & labels = Next("label", Kind::Whole);
    std::for_each(m_Rows.begin(), m_Rows.end(), [&](const auto & row) { labels.numbers.push_back(row.first); });
  }

  /** `valueAt` gets a label's place among those found. */
  void
  Add(const std::string & name, Kind kind, const std::function<Number(std::size_t)> & valueAt, Number ifEmpty = NAN)
  {
    Column & column = Next(name, kind);
    for (const auto & [label, place] : m_Rows)
    {
      column.numbers.push_back(place ? valueAt(*place) : ifEmpty);
    }
  }

  void
  Add(const std::string & name, Kind kind, const std::vector<Number> & values, Number ifEmpty = NAN)
  {
    Add(name, kind, [&](std::size_t place) { return values[place]; }, ifEmpty);
  }

  void
  AddText(const std::string & name, const std::function<std::string(Number, std::optional<std::size_t>)> & textOf)
  {
    Column & column = Next(name, Kind::Text);
    std::for_each(
      m_Rows.begin(), m_Rows.end(), [&](const auto & row) { column.texts.push_back(textOf(row.first, row.second)); });
  }

  /** Says which of several parts of the images the rows are from. */
  void
  AddIndex(const std::string & name, std::size_t index, std::size_t count)
  {
    count > 1 ? Add(name, Kind::Whole, [=](std::size_t) { return index; }, index) : void();
  }

  void
  AddUnitAndNames(int layer, const TableOptions & options)
  {
    AddText("unit", [&](Number, auto) { return options.unit; });
    if (!options.names.empty())
    {
      AddText("name", [&](Number label, auto) {
        const auto named = options.names.find({ layer, label });
        return named != options.names.end() ? named->second : "";
      });
    }
  }

private:
  Column &
  Next(const std::string & name, Kind kind)
  {
    if (m_Next == m_Table.columns.size())
    {
      m_Table.columns.push_back({ name, kind });
    }
    return m_Table.columns[m_Next++];
  }

  LabelTable &                                 m_Table;
  std::map<Number, std::optional<std::size_t>> m_Rows;
  std::size_t                                  m_Next = 0;
};

/** Runs a filter that measures. All operands take the grid of `labels`, and if `type` is set, that type. */
Measures
Measure(const Call &             call,
        const AnyImage &         labels,
        Images                   operands,
        std::optional<PixelType> type,
        LabelTable &             table,
        const TableOptions &     options)
{
  for (AnyImage & operand : operands)
  {
    operand = { operand.format, labels.dimension, labels.region, labels.spacing, operand.pixels, labels.placement };
  }
  Recipe recipe(operands);
  Slots  slots;
  for (Slot slot = 0; slot < operands.size(); ++slot)
  {
    slots.push_back(type ? recipe.Cast(slot, *type) : slot);
  }
  recipe.SetResult(recipe.Append(call, slots));
  Outcome outcome = Run(recipe, operands, options.run);
  table.report = outcome.report;
  return std::move(outcome.measures);
}

/** `values` has the same labels as `shapes`, in any order. */
void
AddValues(TablePart & part, const Measures & shapes, Measures values)
{
  std::map<Number, std::size_t> places;
  for (const Number label : values["Labels"])
  {
    places.emplace(label, places.size());
  }
  for (const auto & [name, measure] :
       { std::pair("mean", "Mean"), { "std", "Sigma" }, { "min", "Minimum" }, { "max", "Maximum" }, { "sum", "Sum" } })
  {
    part.Add(name, Kind::Real, [&, &column = values[measure], &sums = values["Sum"]](std::size_t place) {
      const std::size_t own = places[shapes.at("Labels")[place]];
      return std::isfinite(sums[own]) ? column[own] : NAN;
    });
  }
}

void
AddShapes(TablePart & part, Measures & shapes, std::size_t dimension)
{
  const auto addAxes =
    [&](const std::string & name, Kind kind, const std::vector<Number> & values, std::size_t width, std::size_t first) {
      for (std::size_t axis = 0; axis < dimension; ++axis)
      {
        part.Add(name + "xyz"[axis], kind, [&](std::size_t place) { return values[place * width + first + axis]; });
      }
    };
  addAxes("centroid_", Kind::Real, shapes["Centroid"], dimension, 0);
  addAxes("box_start_", Kind::Whole, shapes["BoundingBox"], 2 * dimension, 0);
  addAxes("box_size_", Kind::Whole, shapes["BoundingBox"], 2 * dimension, dimension);
  part.Add("surface", Kind::Real, shapes["Perimeter"]);
  part.Add("roundness", Kind::Real, shapes["Roundness"]);
  part.Add("elongation", Kind::Real, shapes["Elongation"]);
  part.Add("flatness", Kind::Real, shapes["Flatness"]);
}

void
CheckPair(const Images & first, const Images & second, bool isSecondOfSameKind)
{
  if (!(first.front().region.Size() == second.front().region.Size()) ||
      (first.size() != second.size() && (isSecondOfSameKind || first.size() > 1)) ||
      (isSecondOfSameKind && first.front().format.channels != second.front().format.channels))
  {
    throw std::invalid_argument("the two images differ in their size, or in their number of volumes or layers");
  }
}
} // namespace

LabelTable
MeasureLabels(const Images & labels, const Images & images, const TableOptions & options)
{
  DemandRightAngles(labels.front(), "measure");
  images.empty() ? void() : CheckPair(labels, images, false);
  const std::size_t volumes = std::max(labels.size(), images.size());
  const int         layers = labels.front().format.channels;
  const int         channels = images.empty() ? 1 : images.front().format.channels;
  const Call        statistics = Call("LabelStatistics").Set(key::WorkUnits, 1).Set(Key<Number>("background-value"), 0);

  LabelTable table;
  for (int layer = 0; layer < layers; ++layer)
  {
    AnyImage plane;
    Measures shapes;
    for (std::size_t volume = 0; volume < volumes; ++volume)
    {
      if (volume < labels.size())
      {
        plane = InOwnDimension(LayerOf(labels[volume], layer));
        shapes = Measure(Call("LabelShapes"), plane, { plane }, {}, table, options);
      }
      for (int channel = 0; channel < channels; ++channel)
      {
        TablePart part(table, shapes["Labels"], layer, options);
        part.Add("voxels", Kind::Whole, shapes["NumberOfPixels"], 0);
        part.Add("volume", Kind::Real, shapes["PhysicalSize"], 0);
        if (!images.empty())
        {
          const AnyImage image = channels > 1 ? images[volume].Channel(channel) : images[volume];
          AddValues(part, shapes, Measure(statistics, plane, { image, plane }, {}, table, options));
        }
        AddShapes(part, shapes, plane.dimension);
        part.AddIndex("layer", layer, layers);
        part.AddIndex("frame", volume, volumes);
        part.AddIndex("channel", channel, channels);
        part.AddUnitAndNames(layer, options);
        part.AddText("note", [](Number, std::optional<std::size_t> place) { return place ? "" : "empty"; });
      }
    }
  }
  return table;
}

LabelTable
CompareLabels(const Images & first, const Images & second, const TableOptions & options)
{
  DemandRightAngles(first.front(), "compare");
  CheckPair(first, second, true);
  const int layers = first.front().format.channels;

  LabelTable table;
  for (int layer = 0; layer < layers; ++layer)
  {
    for (std::size_t volume = 0; volume < first.size(); ++volume)
    {
      const Images    sides{ InOwnDimension(LayerOf(first[volume], layer)), LayerOf(second[volume], layer) };
      const PixelType type = CommonType(sides[0].format.type, sides[1].format.type);
      Measures        found = Measure(Call("LabelComparison"), sides[0], sides, type, table, options);
      TablePart       part(table, found["Labels"], layer, options);
      part.Add("dice", Kind::Real, found["Dice"]);
      part.Add("hausdorff", Kind::Real, found["Hausdorff"]);
      part.Add("hd95", Kind::Real, found["Hd95"]);
      part.Add("mean_distance", Kind::Real, found["MeanDistance"]);
      part.Add("jaccard", Kind::Real, found["Jaccard"]);
      part.Add("voxels_a", Kind::Whole, found["Source"], 0);
      part.Add("voxels_b", Kind::Whole, found["Target"], 0);
      part.AddIndex("layer", layer, layers);
      part.AddIndex("frame", volume, first.size());
      part.AddUnitAndNames(layer, options);
      part.AddText("note", [&](Number, std::optional<std::size_t> place) {
        return !place                         ? "empty in both"
               : found["Source"][*place] == 0 ? "empty in A"
               : found["Target"][*place] == 0 ? "empty in B"
                                              : "";
      });
    }
  }
  return table;
}
} // namespace cudafilters::catalog
