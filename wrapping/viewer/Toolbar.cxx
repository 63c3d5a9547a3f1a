#include "wrapping/viewer/Toolbar.h"

#include <cmath>
#include <iomanip>
#include <sstream>

namespace cudafilters::viewer
{
namespace
{
/** The commands that a slider suffices for. */
constexpr std::array Offers{ "median", "mean",  "gaussian",      "recursive-gaussian", "dilate",   "erode",
                             "open",   "close", "white-top-hat", "black-top-hat",      "gradient", "noise" };

bool
TakesSigma(int offer)
{
  return Call(*CommandNamed(Offers[offer]).filters.front()).Takes(key::Sigma);
}

constexpr int SigmaStepsPerPixel = 4;
constexpr int Inset = 10;
constexpr int ButtonHeight = 30;

void
DrawButton(Canvas & canvas, const Box & box, const std::string & text, bool isLit)
{
  canvas.Fill(box, isLit ? palette::Accent : palette::Raised, 6);
  canvas.Write(text, box.Center(), Align::Center, { 14, isLit ? palette::Black : palette::Bright }, box.width - 4);
}
} // namespace

Toolbar::Toolbar(const ImageFile & file)
  : m_IsInMillimetres(file.isInPatientSpace && file.millimetresPerUnit == 1)
{
  const AnyImage image = file.VolumeAt(0);
  m_IsVolume = image.region.Size().z > 1;
  m_FinestSpacing = std::min({ image.spacing.x, image.spacing.y, m_IsVolume ? image.spacing.z : image.spacing.x });
}

int
Toolbar::LastPosition() const
{
  return TakesSigma(m_Filter) ? 10 * SigmaStepsPerPixel : m_IsVolume ? 10 : 40;
}

int &
Toolbar::Position()
{
  return TakesSigma(m_Filter) ? m_SigmaSteps : m_Radius;
}

void
Toolbar::Draw(Canvas & canvas, int width)
{
  constexpr int gap = 6;
  const auto    weightOf = [](const char * offer) { return Canvas::WidthOf(offer, {}) + 40; };
  int           weights = 0;
  for (const char * offer : Offers)
  {
    weights += weightOf(offer);
  }
  m_Buttons.clear();
  for (const char * offer : Offers)
  {
    const int left = m_Buttons.empty() ? Inset : m_Buttons.back().Right() + gap;
    m_Buttons.push_back({ left, Inset, weightOf(offer) * (width - 2 * Inset + gap) / weights - gap, ButtonHeight });
    DrawButton(canvas, m_Buttons.back(), offer, offer == Offers[m_Filter]);
  }

  m_Save = { m_Buttons.back().Right() - 96, 2 * Inset + ButtonHeight, 96, ButtonHeight };
  DrawButton(canvas, m_Save, "Save", false);

  const int middle = m_Save.Center().y;
  m_Track = { 160, middle - 2, std::max(1, m_Save.left - 190), 4 };
  const int knob = m_Track.width * (Position() - 1) / (LastPosition() - 1);
  canvas.Write(TakesSigma(m_Filter) ? "Sigma  " + Choice()[2] + (m_IsInMillimetres ? " mm" : "")
                                    : "Radius  " + Choice()[2],
               { Inset, middle },
               Align::Left,
               { 16 });
  canvas.Fill(m_Track, palette::Raised, 2);
  canvas.Fill({ m_Track.left, m_Track.top, knob, m_Track.height }, palette::Accent, 2);
  canvas.Fill({ m_Track.left + knob - 9, middle - 9, 18, 18 }, palette::Bright, 9);
}

Toolbar::Part
Toolbar::Press(const Point & point)
{
  for (std::size_t i = 0; i < m_Buttons.size(); ++i)
  {
    if (m_Buttons[i].Has(point))
    {
      m_Filter = static_cast<int>(i);
      return Part::Filter;
    }
  }
  if (Box{ m_Track.left - 12, m_Save.top, m_Track.width + 24, m_Save.height }.Has(point))
  {
    DragSlider(point);
    return Part::Slider;
  }
  return m_Save.Has(point) ? Part::Save : Part::None;
}

void
Toolbar::DragSlider(const Point & point)
{
  const double share = static_cast<double>(point.x - m_Track.left) / m_Track.width;
  StepSlider(1 + static_cast<int>(std::lround(share * (LastPosition() - 1))) - Position());
}

void
Toolbar::StepSlider(int steps)
{
  Position() = std::clamp(Position() + steps, 1, LastPosition());
}

void
Toolbar::StepFilter(int steps)
{
  const auto count = static_cast<int>(Offers.size());
  m_Filter = (m_Filter + count + steps) % count;
}

std::array<std::string, 3>
Toolbar::Choice() const
{
  const char * offer = Offers[m_Filter];
  if (!TakesSigma(m_Filter))
  {
    return { offer, "--radius", std::to_string(m_Radius) };
  }
  std::ostringstream sigma;
  sigma << std::setprecision(3) << m_FinestSpacing * m_SigmaSteps / SigmaStepsPerPixel;
  std::ostringstream plain; // Without an exponent for 1000 and more.
  plain << std::stod(sigma.str());
  return { offer, "--sigma", plain.str() };
}
} // namespace cudafilters::viewer
