#include "wrapping/viewer/Screen.h"

#include "wrapping/files/ImageWriter.h"
#include "wrapping/jobs/Batch.h"

#include <iostream>
#include <map>
#include <regex>

namespace cudafilters::viewer
{
namespace
{
namespace fs = std::filesystem;

constexpr int FooterHeight = 56;

/** The position of the output among a command's words. */
constexpr std::size_t OutputWord = 2;

/** Such as median-ct.nrrd, or median-2-ct.nrrd if that exists. */
fs::path
NewNameFor(const std::string & filter, const fs::path & input)
{
  for (int number = 1;; ++number)
  {
    const fs::path name =
      filter + (number > 1 ? "-" + std::to_string(number) : "") + "-" + OutputNameFor(input).string();
    if (!fs::exists(name))
    {
      return name;
    }
  }
}

std::string
Quoted(const std::string & word)
{
  static const std::regex plain(R"([\w./,+=-]+)");
  return std::regex_match(word, plain) ? word : "'" + std::regex_replace(word, std::regex("'"), R"('\'')") + "'";
}

/** A name that starts with a dash would be taken for an option. */
std::string
AsWord(const fs::path & path)
{
  return (path.string().front() == '-' ? "." / path : path).string();
}
} // namespace

Screen::Screen(const Request & request, const ImageFile & image)
  : m_Request(request)
  , m_Comparison(image, request.window)
  , m_Toolbar(image)
  , m_Filter(image)
{
  AskForChoice();
}

void
Screen::AskForChoice()
{
  const auto [filter, option, value] = m_Toolbar.Choice();
  const fs::path    output = m_Request.output.empty() ? NewNameFor(filter, m_Request.input) : m_Request.output;
  LiveFilter::Words words{ filter, AsWord(m_Request.input), AsWord(output), option, value };
  if (!m_Request.series.empty())
  {
    words.insert(words.end(), { "--series", m_Request.series });
  }
  if (m_Request.device)
  {
    std::ostringstream mode;
    mode << *m_Request.device;
    words.insert(words.end(), { "--device", mode.str() });
  }
  Request request = m_Request;
  request.calls = { ParseCall(filter, { { option.substr(2), value } }) };
  m_Filter.Ask(words, request);
  m_HasChanged = true;
}

std::string
Screen::Command() const
{
  std::string line;
  if (m_Shown)
  {
    line = "cudafilters";
    for (const std::string & word : m_Shown->words)
    {
      line += " " + Quoted(word);
    }
  }
  return line;
}

std::string
Screen::Title() const
{
  const auto [filter, option, value] = m_Toolbar.Choice();
  return m_Request.input.string() + (m_Filter.Progress() ? "" : ": " + filter + " " + option + " " + value) +
         " - cudafilters";
}

bool
Screen::Tick()
{
  if (std::optional<LiveFilter::Result> result = m_Filter.Poll())
  {
    m_HasChanged = true;
    m_Status = result->error.empty() ? DescribeRun(result->request, result->totals) : result->error;
    m_IsSaveWanted = m_IsSaveWanted && result->error.empty();
    if (result->error.empty())
    {
      m_Comparison.SetAfter(result->image, result->request);
      m_Shown = std::move(result);
    }
  }
  if (m_IsSaveWanted && !m_Filter.Progress())
  {
    Save();
  }
  const bool isProgressDue = m_Filter.Progress() && Clock::now() - m_LastDrawn > std::chrono::milliseconds(250);
  return std::exchange(m_HasChanged, false) || isProgressDue;
}

void
Screen::Save()
{
  m_IsSaveWanted = false;
  m_HasChanged = true;
  if (!m_Shown)
  {
    return;
  }
  std::string & output = m_Shown->words[OutputWord];
  if (m_Request.output.empty())
  {
    output = NewNameFor(m_Shown->request.Name(), m_Request.input).string();
  }
  try
  {
    const std::optional<std::string> warning = [&] {
      const QuietLibraries quiet;
      ImageWriter          writer(output);
      writer.Spare(OpenInput(m_Request).Files());
      writer.Write(m_Shown->image);
      return writer.Commit();
    }();
    if (warning)
    {
      PrintWarning(*warning);
    }
    m_Status = "Saved " + output;
    std::cout << "Saved the result of: " << Command() << '\n' << std::flush;
  }
  catch (const std::exception & error)
  {
    m_Status = OneLine(error);
    PrintError(error);
  }
}

Canvas
Screen::Draw(int width, int height)
{
  m_LastDrawn = Clock::now();
  Canvas canvas(width, height);
  m_Toolbar.Draw(canvas, width);
  m_Comparison.Draw(canvas, { 0, Toolbar::Height, width, height - Toolbar::Height - FooterHeight });

  const int  upper = height - FooterHeight + 17;
  const int  lower = height - 15;
  const int  room = width / 2 - 20;
  const Font dim{ 13, palette::Dim };
  canvas.Write(m_Comparison.DescribeCursor(), { 10, upper }, Align::Left, {}, room);
  canvas.Write("Wheel: slice   Ctrl+wheel: zoom   Right drag: window   1-4: CT   L: labels",
               { 10, lower },
               Align::Left,
               dim,
               room);
  canvas.Write(m_Status, { width / 2 + 12, upper }, Align::Left, {}, room);
  canvas.Write(Command(), { width / 2 + 12, lower }, Align::Left, dim, room);
  if (const std::optional<double> share = m_Filter.Progress())
  {
    canvas.Fill({ width / 2, height - FooterHeight, static_cast<int>(*share * width / 2), 3 }, palette::Accent);
  }
  return canvas;
}

void
Screen::Press(Button button, const Point & point)
{
  m_DragStart = m_Pointer = point;
  if (point.y >= Toolbar::Height)
  {
    m_Drag = button == Button::Left ? Drag::Cursor : Drag::Window;
    Move(point);
  }
  else if (const Toolbar::Part part = m_Toolbar.Press(point); part == Toolbar::Part::Save)
  {
    m_IsSaveWanted = true;
  }
  else if (part != Toolbar::Part::None)
  {
    m_Drag = part == Toolbar::Part::Slider ? Drag::Slider : Drag::None;
    AskForChoice();
  }
}

void
Screen::Move(const Point & point)
{
  switch (m_Drag)
  {
    case Drag::None:
      return;
    case Drag::Slider:
      m_Toolbar.DragSlider(point);
      AskForChoice();
      break;
    case Drag::Cursor:
      m_Comparison.MoveCursorTo(point);
      break;
    case Drag::Window:
      m_Comparison.DragWindow(m_DragStart, { point.x - m_Pointer.x, point.y - m_Pointer.y });
      break;
  }
  m_Pointer = point;
  m_HasChanged = true;
}

void
Screen::Release()
{
  m_Drag = Drag::None;
}

void
Screen::TurnWheel(const Point & point, int notches, bool zooms)
{
  zooms ? m_Comparison.Zoom(point, std::pow(1.25, notches)) : m_Comparison.Scroll(point, notches);
  m_HasChanged = true;
}

void
Screen::PressKey(const std::string & key, const Point & point)
{
  // Soft tissue, lung, bone and brain.
  static const std::map<std::string, GreyWindow> presets{
    { "1", { 400, 40 } }, { "2", { 1500, -600 } }, { "3", { 1800, 400 } }, { "4", { 80, 40 } }
  };
  if (const auto preset = presets.find(key); preset != presets.end())
  {
    m_Comparison.SetWindow(preset->second);
  }
  else if (key == "Left" || key == "Right")
  {
    m_Toolbar.StepSlider(key == "Left" ? -1 : 1);
    AskForChoice();
  }
  else if (key == "Prior" || key == "Next")
  {
    m_Toolbar.StepFilter(key == "Prior" ? -1 : 1);
    AskForChoice();
  }
  else if (key == "Up" || key == "Down")
  {
    m_Comparison.Scroll(point, key == "Up" ? 1 : -1);
  }
  else if (key == "l" || key == "L")
  {
    m_Comparison.ToggleLabels();
  }
  m_IsSaveWanted = m_IsSaveWanted || key == "s" || key == "S";
  m_HasChanged = true;
}
} // namespace cudafilters::viewer
