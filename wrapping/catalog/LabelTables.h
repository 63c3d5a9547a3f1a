#ifndef cudafilters_LabelTables_h
#define cudafilters_LabelTables_h

#include "wrapping/catalog/Run.h"

/** The tables of `measure` and `compare`. Their images may be series of volumes, and have channels. */
namespace cudafilters::catalog
{
struct Column
{
  enum class Kind : std::uint8_t
  {
    Whole,
    Real,
    Text
  };

  std::string name;
  Kind        kind;
  /** NaN stands for no value. */
  std::vector<Number>      numbers{};
  std::vector<std::string> texts{};
};

struct LabelTable
{
  std::vector<Column> columns;
  RunReport           report{};

  std::size_t
  RowCount() const
  {
    return columns.front().numbers.size();
  }
};

/** By the layer, which is a channel of the label map, and the label. */
using LabelNames = std::map<std::pair<int, Number>, std::string>;

struct TableOptions
{
  /** Each gets a row, even without pixels. */
  LabelNames names{};
  /** If there are any: the only labels that get a row, even without pixels. */
  std::vector<Number> labels{};
  /** The name of the spacing's unit. */
  std::string unit = "px";
  RunOptions  run{};
};

/** `images` is empty, or has the labels' grid. One volume of labels serves a series. Throws std::invalid_argument. */
LabelTable
MeasureLabels(const Images & labels, const Images & images, const TableOptions & options);

/** Both have the same grid. Throws std::invalid_argument. */
LabelTable
CompareLabels(const Images & first, const Images & second, const TableOptions & options);
} // namespace cudafilters::catalog

#endif
