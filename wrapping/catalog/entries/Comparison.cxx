#include "itkMultiThreaderBase.h"
#include "wrapping/catalog/entries/Entries.h"
#include "wrapping/catalog/entries/Measuring.h"
#include "wrapping/catalog/host/HostLabels.h"

#include <numeric>

namespace cudafilters::catalog::entry
{
namespace
{
/** For two label maps of one integer type. The distances of a label that one of them lacks are NaN. */
struct LabelComparison : Measuring
{
  LabelComparison()
    : Measuring("LabelComparison")
  {}

  Plan
  MakePlan(const Call & /*call*/, const PlanInputs & in) const override
  {
    const auto ask = [report = in.report, type = in.Type(), spacing = in.Image()->spacing](LabelSession & session) {
      Rows rows;
      for (const std::size_t side : { 0, 1 })
      {
        if (const std::vector<LabelGroup> groups = session.Group(side, PixelValue{}); !groups.empty())
        {
          AddSide(rows, side, type, groups, session.Boxes(), session.CountEqual(1 - side));
        }
      }
      report(ColumnsOf(rows, session.MeasureDistances(0, 1, spacing, SharedBoxes(rows))));
    };
    return WithCosts(LabelSessionStep(in.images, Questions::Distances, ask), 200e-9, 0);
  }

  Measures
  MeasureOnCpu(const Images & inputs) const override
  {
    Rows rows;
    for (const std::size_t side : { 0, 1 })
    {
      const LabelObjects objects = GroupOnHost(inputs[side]);
      AddSide(rows,
              side,
              inputs[0].format.type,
              objects.groups,
              BoxesOnHost(objects),
              CountEqualOnHost(objects, inputs[1 - side]));
    }
    const std::vector<LabelBox> boxes = SharedBoxes(rows);
    std::vector<LabelDistances> distances(boxes.size());
    const auto                  measure = [&](std::size_t i) {
      distances[i] = MeasureDistancesOnHost(inputs[0].GetView(), inputs[1].GetView(), inputs[0].spacing, boxes[i]);
    };
    itk::MultiThreaderBase::New()->ParallelizeArray(0, boxes.size(), measure, nullptr);
    return ColumnsOf(rows, std::move(distances));
  }

private:
  struct Row
  {
    LabelBox                     box;
    std::array<std::uint64_t, 2> pixels;
    std::uint64_t                both;

    bool
    IsShared() const
    {
      return pixels[0] > 0 && pixels[1] > 0;
    }
  };

  using Rows = std::map<Number, Row>;

  static void
  AddSide(Rows &                             rows,
          std::size_t                        side,
          PixelType                          type,
          const std::vector<LabelGroup> &    groups,
          const std::vector<Region> &        boxes,
          const std::vector<std::uint64_t> & equal)
  {
    for (std::size_t i = 0; i < groups.size(); ++i)
    {
      Row & row = rows[ToNumber(groups[i].label, type)];
      row.box = { groups[i].label, row.box.region.JoinedWith(boxes[i]) };
      row.pixels[side] = groups[i].pixels;
      row.both = equal[i];
    }
  }

  static std::vector<LabelBox>
  SharedBoxes(const Rows & rows)
  {
    std::vector<LabelBox> boxes;
    for (const auto & [label, row] : rows)
    {
      boxes.insert(boxes.end(), row.IsShared() ? 1 : 0, row.box);
    }
    return boxes;
  }

  /** Between the two nearest ranks, as NumPy's. */
  static double
  Percentile(std::vector<double> & values, double share)
  {
    const double place = share * static_cast<double>(values.size() - 1);
    const auto   below = values.begin() + static_cast<std::ptrdiff_t>(place);
    std::nth_element(values.begin(), below, values.end());
    const double above = below + 1 != values.end() ? *std::min_element(below + 1, values.end()) : *below;
    return *below + (above - *below) * (place - std::floor(place));
  }

  static Measures
  ColumnsOf(const Rows & rows, std::vector<LabelDistances> distances)
  {
    std::vector<std::array<double, 3>> summaries(distances.size());
    const auto                         summarize = [&](std::size_t i) {
      std::vector<double> & between = distances[i].betweenSurfaces;
      const double mean = std::accumulate(between.begin(), between.end(), 0.0) / static_cast<double>(between.size());
      summaries[i] = { distances[i].hausdorff, Percentile(between, 0.95), mean };
    };
    itk::MultiThreaderBase::New()->ParallelizeArray(0, distances.size(), summarize, nullptr);

    Measures columns{ { "Labels", {} } };
    auto     next = summaries.begin();
    for (const auto & [label, row] : rows)
    {
      const auto [hausdorff, high, mean] = row.IsShared() ? *next++ : std::array<double, 3>{ NAN, NAN, NAN };
      const double jaccard =
        static_cast<double>(row.both) / static_cast<double>(row.pixels[0] + row.pixels[1] - row.both);
      columns["Labels"].push_back(label);
      for (const auto & [name, value] : { std::pair("Source", static_cast<double>(row.pixels[0])),
                                          { "Target", static_cast<double>(row.pixels[1]) },
                                          { "Jaccard", jaccard },
                                          { "Dice", 2 * jaccard / (1 + jaccard) },
                                          { "Hausdorff", hausdorff },
                                          { "Hd95", high },
                                          { "MeanDistance", mean } })
      {
        columns[name].push_back(value);
      }
    }
    return columns;
  }
};
} // namespace

Entries
ComparisonEntries()
{
  return { new LabelComparison };
}
} // namespace cudafilters::catalog::entry
