#include "wrapping/files/formats/tiff/TiffStack.h"

#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/files/formats/tiff/Ome.h"

#include <numeric>
#include <sstream>

namespace cudafilters::files
{
namespace
{
using Kind = Axis::Kind;

/** The text between `before` and the next of `ends`. */
std::string
Between(const std::string & text, const std::string & before, const char * ends)
{
  const std::size_t found = text.find(before);
  const std::size_t begin = found + before.size();
  return found == std::string::npos ? "" : text.substr(begin, text.find_first_of(ends, begin) - begin);
}

TiffStack
Plain(std::size_t pageCount)
{
  return Arrange({ AxisNamed('Z', static_cast<double>(pageCount)) });
}

TiffStack
FromImageJ(const std::string &           description,
           const TiffPage &              page,
           std::size_t                   pageCount,
           const std::array<double, 2> & resolution)
{
  const auto text = [&](const std::string & key) { return Between(description, '\n' + key + '=', "\r\n"); };
  const auto number = [&](const char * key) { return ToNumber(text(key)).value_or(1); };

  // The samples of a page may be its channels.
  const double others = number("slices") * number("frames");
  const bool   areSamples = number("channels") == page.samples && others == static_cast<double>(pageCount);
  const double channels = areSamples ? 1 : number("channels");
  const double slices = others * channels == 1 && !areSamples                         ? number("images")
                        : others == 1 && page.samples == 1 && !text("images").empty() ? number("images") / channels
                                                                                      : number("slices");

  std::vector<Axis> axes;
  for (const char letter : text("order").size() == 3 ? text("order") : "czt")
  {
    axes.push_back(letter == 'c'   ? AxisNamed('C', channels)
                   : letter == 'z' ? AxisNamed('Z', slices)
                                   : AxisNamed('T', number("frames"), number("finterval") * SecondsPer(text("tunit"))));
  }
  const double planes = PlaneCount(axes);
  Require(planes <= static_cast<double>(pageCount) || pageCount == 1,
          "it holds " + std::to_string(pageCount) + " of its " + ToText(planes) + " ImageJ planes");
  Require(planes >= static_cast<double>(pageCount) || channels * number("frames") == 1,
          "it has more pages than its ImageJ description accounts for");

  TiffStack stack = planes < static_cast<double>(pageCount) ? Plain(pageCount) : Arrange(axes);
  stack.isMeasured = true;
  if (const std::optional<double> unit = MillimetresPer(text("unit")))
  {
    const auto unitOf = [&](const char * key) { return MillimetresPer(text(key)).value_or(*unit); };
    Calibrate(stack,
              { { { 1 / resolution[0], *unit },
                  { 1 / resolution[1], unitOf("yunit") },
                  { number("spacing"), unitOf("zunit") } } });
  }
  return stack;
}

/** tifffile writes {"shape": [3, 5, 9, 11]}, and perhaps "axes": "TZYX". Without names, the fastest is z. */
TiffStack
FromShape(const std::string & description, const TiffPage & page, std::size_t pageCount)
{
  std::vector<double> shape;
  std::istringstream  list(Between(description, "\"shape\": [", "]"));
  for (std::string part; std::getline(list, part, ',');)
  {
    shape.push_back(std::max(ToNumber(part).value_or(1), 1.0));
  }
  const std::string letters = Between(description, "\"axes\": \"", "\"");

  std::vector<Axis> axes;
  double            inPage = static_cast<double>(page.width) * page.height * page.samples;
  bool              hasZ = letters.size() == shape.size() && letters.find('Z') != std::string::npos;
  for (std::size_t i = shape.size(); i-- > 0;)
  {
    const char letter = letters.size() == shape.size() ? letters[i] : 'Q';
    if (inPage > 1)
    {
      inPage /= shape[i];
    }
    else if (shape[i] > 1)
    {
      const bool isUnnamed = letter == 'Q' || letter == 'I';
      axes.push_back(AxisNamed(isUnnamed && !std::exchange(hasZ, true) ? 'Z' : letter, shape[i]));
    }
  }
  Require(inPage != 1 || PlaneCount(axes) <= static_cast<double>(pageCount),
          "it holds " + std::to_string(pageCount) + " of the " + ToText(PlaneCount(axes)) +
            " planes that it describes");
  return inPage == 1 && PlaneCount(axes) == static_cast<double>(pageCount) ? Arrange(axes) : Plain(pageCount);
}

} // namespace

Axis
AxisNamed(char letter, double size, double spacing)
{
  Require(size >= 1 && size <= MostPlanes, "its description is damaged");
  const Kind kind = letter == 'Z'   ? Kind::Space
                    : letter == 'T' ? Kind::Time
                    : letter == 'C' ? Kind::Channel
                                    : Kind::Other;
  return { static_cast<std::size_t>(size),
           kind,
           std::isnormal(spacing) ? std::abs(spacing) : 1,
           kind == Kind::Space ? UnitVector(2) : Vector(0.0) };
}

double
PlaneCount(const std::vector<Axis> & axes)
{
  return std::accumulate(
    axes.begin(), axes.end(), 1.0, [](double count, const Axis & axis) { return count * axis.size; });
}

TiffStack
Arrange(const std::vector<Axis> & axes)
{
  Require(PlaneCount(axes) <= MostPlanes, "its description is damaged");
  std::vector<std::pair<Axis, std::size_t>> strided;
  std::size_t                               stride = 1;
  for (const Axis & axis : axes)
  {
    if (axis.size > 1)
    {
      strided.emplace_back(axis, std::exchange(stride, stride * axis.size));
    }
  }
  std::stable_sort(strided.begin(), strided.end(), [](auto & a, auto & b) { return a.first.kind < b.first.kind; });

  TiffStack stack{ {}, { 0 } };
  for (const auto & [axis, step] : strided)
  {
    stack.axes.push_back(axis);
    for (std::size_t i = 0, inner = stack.pages.size(); i < inner * (axis.size - 1); ++i)
    {
      stack.pages.push_back(stack.pages[i] + step);
    }
  }
  return stack;
}

void
Calibrate(TiffStack & stack, const std::array<std::pair<double, double>, 3> & lengths)
{
  stack.millimetresPerUnit = std::min(lengths[0].second, 1.0);
  const auto converted = [&](int axis) {
    const double length = std::abs(lengths[axis].first) * (lengths[axis].second / stack.millimetresPerUnit);
    return std::isnormal(length) ? length : 1;
  };
  stack.pixelSize = { converted(0), converted(1) };
  if (!stack.axes.empty() && stack.axes.front().kind == Kind::Space)
  {
    stack.axes.front().spacing = converted(2);
  }
}

double
SecondsPer(std::string_view unit)
{
  return unit == "ms" || unit == "msec" ? 1e-3 : unit == "min" ? 60 : unit == "h" || unit == "hour" ? 3600 : 1;
}

std::array<Axis, 3>
HyperstackOf(const ImageFile & image)
{
  std::array<Axis, 3> axes{ AxisNamed('C', 1), AxisNamed('Z', 1), AxisNamed('T', 1) };
  for (std::size_t i = std::min<std::size_t>(image.SpaceAxisCount(), 2); i < image.axes.size(); ++i)
  {
    const Axis & axis = image.axes[i];
    Axis &       target = axes[axis.kind == Kind::Channel ? 0 : axis.kind == Kind::Space ? 1 : 2];
    target.spacing = target.size == 1 ? axis.spacing : target.spacing;
    target.size *= axis.size;
  }
  return axes;
}

TiffStack
ParseTiffDescription(const std::string &           description,
                     const TiffPage &              page,
                     std::size_t                   pageCount,
                     const std::array<double, 2> & resolution)
{
  if (StartsWith(description, "ImageJ=") || StartsWith(description, "SCIFIO="))
  {
    return FromImageJ(description, page, pageCount, resolution);
  }
  if (description.find("OME>") != std::string::npos && StartsWith(Trimmed(description), "<"))
  {
    return FromOme(description, page, pageCount);
  }
  return StartsWith(description, "{") ? FromShape(description, page, pageCount) : Plain(pageCount);
}

std::vector<std::size_t>
PagesInImageJsOrder(const ImageFile & image)
{
  // An axis that is not of channels steps over all that are, and over those before it.
  std::vector<std::size_t>   pages{ 0 };
  std::array<std::size_t, 2> strides{ 1, HyperstackOf(image)[0].size };
  for (std::size_t i = std::min<std::size_t>(image.SpaceAxisCount(), 2); i < image.axes.size(); ++i)
  {
    const Axis &  axis = image.axes[i];
    std::size_t & stride = strides[axis.kind == Kind::Channel ? 0 : 1];
    for (std::size_t k = 0, inner = pages.size(); k < inner * (axis.size - 1); ++k)
    {
      pages.push_back(pages[k] + stride);
    }
    stride *= axis.size;
  }
  return pages;
}

std::string
ImageJDescription(const ImageFile & image)
{
  const auto [channels, slices, frames] = HyperstackOf(image);
  std::ostringstream text;
  text << "ImageJ=1.11a\nimages=" << channels.size * slices.size * frames.size << "\nchannels=" << channels.size
       << "\nslices=" << slices.size << "\nframes=" << frames.size
       << (channels.size * frames.size > 1 ? "\nhyperstack=true" : "");
  if (StatesPixelSize(image))
  {
    text << "\nunit=" << NameOfUnit(ImageJsUnit(image) * image.millimetresPerUnit)
         << "\nspacing=" << ToText(slices.spacing / ImageJsUnit(image));
  }
  text << (frames.size > 1 ? "\nfinterval=" + ToText(frames.spacing) : "") << '\n';
  return text.str();
}
} // namespace cudafilters::files
