#include "wrapping/viewer/Comparison.h"

#include "itkMultiThreaderBase.h"
#include "wrapping/catalog/Run.h"

#include <iomanip>
#include <sstream>

namespace cudafilters::viewer
{
namespace
{
constexpr int Gap = 4;
constexpr int CaptionHeight = 36;
constexpr int Margin = 22; // Around the image in a panel, for the letters.

/** At least three digits, and no exponent for usual values. */
std::string
Rounded(double number)
{
  std::ostringstream text;
  text << std::setprecision(std::abs(number) < 100 ? 3 : 9) << (std::abs(number) < 100 ? number : std::round(number));
  return text.str();
}

/** Whether the last filter that does not merely pick or move values makes a mask or labels. */
bool
MakesLabels(const Request & request, const ImageFile & result)
{
  const auto changesUnits = [](const Call & call) { return !call.GetFilter().KeepsUnits(call); };
  const auto last = std::find_if(request.calls.rbegin(), request.calls.rend(), changesUnits);
  const auto isBlur = [](const Call & call) { return call.GetFilter().blurs && !call.Takes(key::Like); };
  return last != request.calls.rend() && (last->GetFilter().gives == Gives::Labels || last->Takes(key::Labels)) &&
         std::none_of(request.calls.rbegin(), last, isBlur) && result.format.channels == 1 &&
         !IsFloatingPoint(result.format.type);
}

std::string
CaptionOf(const Call & call)
{
  const auto given = [&](const Parameter & parameter) {
    return call.Takes(parameter) ? call.ArgumentOf(parameter).spelling : "";
  };
  std::string caption = (call.Takes(key::Binary) ? "binary " : "") + std::string(call.GetFilter().command);
  if (!given(key::Kernel).empty())
  {
    return caption + " with " + given(key::Kernel);
  }
  for (const Parameter & parameter :
       std::initializer_list<Parameter>{ key::Radius, key::Sigma, key::Lower, key::Upper })
  {
    caption += given(parameter).empty() ? "" : ", " + std::string(parameter.name) + " " + given(parameter);
  }
  return caption;
}

std::string
CaptionOf(const Request & request)
{
  std::string caption;
  for (const Call & call : request.calls)
  {
    caption += (caption.empty() ? "" : "; ") + CaptionOf(call);
  }
  return caption;
}

Triple<double>
MiddleOf(const Region & region)
{
  return Convert<double>(region.end - Extent{ 1, 1, 1 }) * Triple<double>{ 0.5, 0.5, 0.5 };
}

/** A result among the input's pixels: a part of them, or else the nearest of its own. */
AnyImage
OnGridOf(const AnyImage & before, const ImageFile & after)
{
  AnyImage image = after.VolumeAt(0);
  if (after.isRegridded)
  {
    Recipe     recipe({ image });
    const Call back =
      Call("Resample").Set(key::Like, { before.dimension, before.GetGrid() }).Set(key::Interpolation, { "nearest" });
    recipe.SetResult(recipe.Append(back, { 0 }));
    return RunWithItk(recipe, { image });
  }
  image.region = { after.cropOffset.value_or(Index{}), after.cropOffset.value_or(Index{}) + image.region.Size() };
  return image;
}

/** The longest of 1, 2, 5, 10 ... units that takes at most a fifth of the panel. */
void
DrawRuler(Canvas & canvas, const Box & box, double unitsPerPixel, const std::string & unit, const Font & font)
{
  const double most = unitsPerPixel * box.width / 5;
  const double decade = std::pow(10, std::floor(std::log10(most)));
  const double length = decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
  const auto   pixels = static_cast<int>(std::lround(length / unitsPerPixel));
  canvas.Fill({ box.Right() - 10 - pixels, box.Bottom() - 13, pixels, 2 }, font.color);
  canvas.Write(
    Rounded(length) + " " + unit, { box.Right() - 18 - pixels, box.Bottom() - Margin / 2 - 1 }, Align::Right, font);
}

std::string
UnitOf(const ImageFile & file)
{
  const std::string name = NameOfUnit(file.millimetresPerUnit);
  return !file.isCalibrated ? "" : name == "um" ? "\u00B5m" : name == "\\u00C5" ? "\u00C5" : name;
}
} // namespace

Comparison::Comparison(const ImageFile & before, const std::optional<GreyWindow> & window)
  : m_Before(before.VolumeAt(0))
  , m_Unit(UnitOf(before))
  , m_Planes(PlanesOf(before))
  , m_Shading(ChooseShading(before))
  , m_Cursor(DivideUp(m_Before.region.end - Extent{ 1, 1, 1 }, { 2, 2, 2 }))
  , m_Center(MiddleOf(m_Before.region))
{
  if (window)
  {
    SetWindow(*window);
  }
}

void
Comparison::SetAfter(const ImageFile & after, const Request & request)
{
  m_After = OnGridOf(m_Before, after);
  m_Caption = CaptionOf(request);
  m_OwnShading.reset();
  if (!request.KeepsUnits())
  {
    m_OwnShading = Shading{ ChooseShading(after).window,
                            MakesLabels(request, after) }; // Differences of labels or of alphas are neither.
  }
}

double
Comparison::AspectOf(const Plane & plane) const
{
  const Triple<double> size = Convert<double>(m_Before.region.Size()) * m_Before.spacing;
  return size[plane.down.axis] / size[plane.across.axis];
}

int
Comparison::HeightFor(int width) const
{
  const auto heightOf = [&](const Plane & plane, int room) {
    return static_cast<int>(std::clamp(AspectOf(plane), 0.3, 1.1) * (room - 2 * Margin)) + 2 * Margin;
  };
  const int rest =
    m_Planes.size() == 1 ? 0 : std::max(heightOf(m_Planes[1], width / 4), heightOf(m_Planes[2], width / 4));
  return CaptionHeight + heightOf(m_Planes[0], width / 2) + rest;
}

void
Comparison::Draw(Canvas & canvas, const Box & box)
{
  const int    width = (box.width - Gap) / 2;
  const int    half = (width - Gap) / 2;
  const int    height = box.height - CaptionHeight;
  const double share = std::clamp(AspectOf(m_Planes[0]), 0.3, 1.1) * 2;
  const double rest =
    m_Planes.size() == 1 ? 0 : std::clamp(std::max(AspectOf(m_Planes[1]), AspectOf(m_Planes[2])), 0.45, 1.1);
  const auto upper = static_cast<int>(height * share / (share + rest));

  m_Panels.clear();
  for (const bool isAfter : { false, true })
  {
    const int left = box.left + (isAfter ? width + Gap : 0);
    const int top = box.top + CaptionHeight;
    m_Panels.push_back({ { left, top, width, upper }, m_Planes.data(), isAfter });
    if (m_Planes.size() == 3)
    {
      m_Panels.push_back({ { left, top + upper + Gap, half, height - upper - Gap }, &m_Planes[1], isAfter });
      m_Panels.push_back(
        { { left + half + Gap, top + upper + Gap, width - half - Gap, height - upper - Gap }, &m_Planes[2], isAfter });
    }

    const Font        bold{ 17, palette::Bright, true };
    const std::string title = isAfter ? "After" : "Before";
    const int         indent = 22 + Canvas::WidthOf(title, bold);
    canvas.Write(title, { left + 10, box.top + CaptionHeight / 2 }, Align::Left, bold);
    canvas.Write(isAfter           ? m_Caption
                 : ShowsOutlines() ? "with the result's outlines"
                                   : "",
                 { left + indent, box.top + CaptionHeight / 2 },
                 Align::Left,
                 { 17, palette::Accent },
                 width - indent);
  }
  for (const Panel & panel : m_Panels)
  {
    DrawPixels(canvas, panel);
    if (!panel.isAfter && m_After && ShowsOutlines())
    {
      DrawOutlines(canvas, panel, *m_After);
    }
    Annotate(canvas, panel);
  }
}

Comparison::PanelMapping
Comparison::MappingOf(const Panel & panel) const
{
  const Plane &        plane = *panel.plane;
  const Triple<double> size = Convert<double>(m_Before.region.Size()) * m_Before.spacing;
  const double         unitsPerPixel = std::max(size[plane.across.axis] / std::max(1, panel.box.width - 2 * Margin),
                                                size[plane.down.axis] / std::max(1, panel.box.height - 2 * Margin)) /
                                       m_Zoom;
  const auto           step = [&](const ScreenAxis & along) {
    return (along.isReversed ? -unitsPerPixel : unitsPerPixel) / m_Before.spacing[along.axis];
  };
  PanelMapping mapping{ m_Center, step(plane.across), step(plane.down) };
  mapping.center[plane.normal] = static_cast<double>(m_Cursor[plane.normal]);
  return mapping;
}

Triple<double>
Comparison::PositionAt(const Panel & panel, const PanelMapping & mapping, double x, double y)
{
  Triple<double> position = mapping.center;
  position[panel.plane->across.axis] += mapping.stepAcross * (x - panel.box.Center().x);
  position[panel.plane->down.axis] += mapping.stepDown * (y - panel.box.Center().y);
  return position;
}

void
Comparison::DrawPixels(Canvas & canvas, const Panel & panel) const
{
  if ((panel.isAfter && !m_After) || panel.box.height <= 0)
  {
    canvas.Fill(panel.box, palette::Black);
    return;
  }
  const Sampler      sampler(panel.isAfter && m_After ? *m_After : m_Before);
  const PanelMapping mapping = MappingOf(panel);

  // A point that covers several pixels shows their mean, or a shrunken image would look noisier than it is.
  const int taps =
    std::clamp(static_cast<int>(std::lround(std::max(std::abs(mapping.stepAcross), std::abs(mapping.stepDown)))), 1, 3);
  const auto drawRow = [&](itk::SizeValueType row) {
    const int y = panel.box.top + static_cast<int>(row);
    for (int x = panel.box.left; x < panel.box.Right(); ++x)
    {
      const Color & checker = ((x - panel.box.left) / 8 + y / 8) % 2 == 0 ? palette::Background : palette::Raised;
      for (int tap = 0; tap < taps * taps; ++tap)
      {
        const std::div_t     at = std::div(tap, taps);
        const Triple<double> position =
          PositionAt(panel, mapping, x + (at.rem + 0.5) / taps, y + (at.quot + 0.5) / taps);
        canvas.Blend(
          { x, y },
          sampler.Shade(position, panel.plane->across.axis, panel.plane->down.axis, ShadingOf(panel), checker),
          1.0 / (tap + 1));
      }
    }
  };
  itk::MultiThreaderBase::New()->ParallelizeArray(0, panel.box.height, drawRow, nullptr);
}

void
Comparison::DrawOutlines(Canvas & canvas, const Panel & panel, const AnyImage & labels) const
{
  const Sampler      sampler(labels);
  const PanelMapping mapping = MappingOf(panel);
  const auto labelAt = [&](int x, int y) { return sampler.Nearest(PositionAt(panel, mapping, x + 0.5, y + 0.5)); };
  for (int y = panel.box.top; y < panel.box.Bottom(); ++y)
  {
    for (int x = panel.box.left; x < panel.box.Right(); ++x)
    {
      constexpr int width = 2;
      if (const double label = labelAt(x, y);
          label != 0 && (labelAt(x - width, y) != label || labelAt(x + width, y) != label ||
                         labelAt(x, y - width) != label || labelAt(x, y + width) != label))
      {
        canvas.Blend({ x, y }, ColorOfLabel(label));
      }
    }
  }
}

void
Comparison::Annotate(Canvas & canvas, const Panel & panel) const
{
  const Box &        box = panel.box;
  const Plane &      plane = *panel.plane;
  const Point        middle = box.Center();
  const PanelMapping mapping = MappingOf(panel);
  const Font         letters{ 14, palette::Annotation, true, true };
  const Font         notes{ 13, palette::Bright, false, true };

  if (!plane.across.ends.empty())
  {
    canvas.Write(plane.across.ends.substr(0, 1), { box.left + Margin / 2, middle.y }, Align::Center, letters);
    canvas.Write(plane.across.ends.substr(1), { box.Right() - Margin / 2, middle.y }, Align::Center, letters);
    canvas.Write(plane.down.ends.substr(0, 1), { middle.x, box.top + Margin / 2 }, Align::Center, letters);
    canvas.Write(plane.down.ends.substr(1), { middle.x, box.Bottom() - Margin / 2 }, Align::Center, letters);
  }
  if (m_Planes.size() > 1)
  {
    const std::string slice = std::string(1, "xyz"[plane.normal]) + " = " + std::to_string(m_Cursor[plane.normal]);
    canvas.Write(plane.name, { box.left + 8, box.top + Margin / 2 + 1 }, Align::Left, notes);
    canvas.Write(slice, { box.Right() - 8, box.top + Margin / 2 + 1 }, Align::Right, notes);

    // The cursor is four ticks near the edges, which hide nothing.
    const auto    offset = [&](int axis) { return static_cast<double>(m_Cursor[axis]) - mapping.center[axis]; };
    const Point   cursor{ middle.x + static_cast<int>(offset(plane.across.axis) / mapping.stepAcross),
                          middle.y + static_cast<int>(offset(plane.down.axis) / mapping.stepDown) };
    constexpr int tick = 9;
    for (const Box & mark : { Box{ cursor.x, box.top + Margin, 1, tick },
                              Box{ cursor.x, box.Bottom() - Margin - tick, 1, tick },
                              Box{ box.left + Margin, cursor.y, tick, 1 },
                              Box{ box.Right() - Margin - tick, cursor.y, tick, 1 } })
    {
      if (box.Has(mark.Center()))
      {
        canvas.Fill(mark, palette::Accent);
      }
    }
  }
  if (&plane != m_Planes.data())
  {
    return;
  }
  if (const Shading & shading = ShadingOf(panel); !shading.showsLabels)
  {
    canvas.Write("W " + Rounded(shading.window.width) + "  L " + Rounded(shading.window.level),
                 { box.left + 8, box.Bottom() - Margin / 2 - 1 },
                 Align::Left,
                 notes);
  }
  const double spacing = m_Unit.empty() ? 1 : m_Before.spacing[plane.across.axis];
  DrawRuler(canvas, box, std::abs(mapping.stepAcross) * spacing, m_Unit.empty() ? "px" : m_Unit, notes);
}

const Comparison::Panel *
Comparison::PanelAt(const Point & point) const
{
  const auto found =
    std::find_if(m_Panels.begin(), m_Panels.end(), [&](const Panel & panel) { return panel.box.Has(point); });
  return found != m_Panels.end() ? &*found : nullptr;
}

void
Comparison::MoveCursorTo(const Point & point)
{
  if (const Panel * panel = PanelAt(point))
  {
    const Triple<double> position = PositionAt(*panel, MappingOf(*panel), point.x + 0.5, point.y + 0.5);
    m_Cursor = Max(
      Min(Convert<std::int64_t>(position + Triple<double>{ 0.5, 0.5, 0.5 }), m_Before.region.end - Extent{ 1, 1, 1 }),
      {});
  }
}

void
Comparison::ChooseSlice(const std::vector<std::int64_t> & indices)
{
  for (int i = 0; i < static_cast<int>(indices.size()); ++i)
  {
    m_Cursor[indices.size() == 1 ? m_Planes[0].normal : i] = indices[i];
  }
}

void
Comparison::Scroll(const Point & point, int slices)
{
  const Panel * panel = PanelAt(point);
  const int     axis = (panel != nullptr ? *panel->plane : m_Planes[0]).normal;
  m_Cursor[axis] = std::clamp<std::int64_t>(m_Cursor[axis] + slices, 0, m_Before.region.end[axis] - 1);
}

void
Comparison::Zoom(const Point & point, double factor)
{
  if (const Panel * panel = PanelAt(point))
  {
    const Triple<double> held = PositionAt(*panel, MappingOf(*panel), point.x, point.y);
    m_Zoom = std::clamp(m_Zoom * factor, 1.0, 256.0);
    m_Center = m_Center + held - PositionAt(*panel, MappingOf(*panel), point.x, point.y);

    // Zooming out leads back to the whole image.
    const Triple<double> middle = MiddleOf(m_Before.region);
    const double         share = 1 - 1 / m_Zoom;
    const Triple<double> slack = middle * Triple<double>{ share, share, share };
    m_Center = Max(middle - slack, Min(m_Center, middle + slack));
  }
}

void
Comparison::DragWindow(const Point & start, const Point & step)
{
  const Panel * panel = PanelAt(start);
  GreyWindow &  window = (panel != nullptr && panel->isAfter && m_OwnShading ? *m_OwnShading : m_Shading).window;
  window.level += window.width * step.y / 400;
  window.width *= std::exp(step.x / 200.0);
}

void
Comparison::SetWindow(const GreyWindow & window)
{
  m_Shading.window = window;
  m_Shading.showsLabels = false;
}

void
Comparison::ToggleLabels()
{
  m_Shading.showsLabels = !m_Shading.showsLabels;
}

std::string
Comparison::DescribeCursor() const
{
  const auto valuesIn = [this](const AnyImage & image) {
    std::string values;
    for (int channel = 0; channel < std::min(image.format.channels, 4); ++channel)
    {
      values += " " + Rounded(Sampler(image).At(
                        Max(image.region.begin, Min(m_Cursor, image.region.end - Extent{ 1, 1, 1 })), channel));
    }
    return values;
  };
  return "At " + std::to_string(m_Cursor.x) + ", " + std::to_string(m_Cursor.y) +
         (m_Before.dimension == 3 ? ", " + std::to_string(m_Cursor.z) : "") + ":  before" + valuesIn(m_Before) +
         (m_After ? ",  after" + valuesIn(*m_After) : "");
}
} // namespace cudafilters::viewer
