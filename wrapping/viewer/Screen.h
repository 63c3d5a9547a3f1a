#ifndef cudafilters_Screen_h
#define cudafilters_Screen_h

#include "wrapping/viewer/Comparison.h"
#include "wrapping/viewer/LiveFilter.h"
#include "wrapping/viewer/Toolbar.h"

namespace cudafilters::viewer
{
/** What the viewer's window shows, and how it answers the user. It knows nothing of the window itself. */
class Screen
{
public:
  Screen(const Request & request, const ImageFile & image);

  Canvas
  Draw(int width, int height);

  /** Names the filter once its result is shown. */
  std::string
  Title() const;

  /** Call this often. Returns whether there is anything new to draw. */
  bool
  Tick();

  enum class Button : std::uint8_t
  {
    Left,
    Right
  };

  void
  Press(Button button, const Point & point);

  void
  Move(const Point & point);

  void
  Release();

  void
  TurnWheel(const Point & point, int notches, bool zooms);

  /** Takes X11's names, such as "Left". */
  void
  PressKey(const std::string & key, const Point & point);

  /** The command for the result on show, as a shell takes it; empty before the first. */
  std::string
  Command() const;

private:
  enum class Drag : std::uint8_t
  {
    None,
    Slider,
    Cursor,
    Window
  };

  void
  AskForChoice();

  void
  Save();

  Request    m_Request;
  Comparison m_Comparison;
  Toolbar    m_Toolbar;
  LiveFilter m_Filter;

  std::optional<LiveFilter::Result> m_Shown;
  std::string                       m_Status;
  bool                              m_IsSaveWanted = false;
  bool                              m_HasChanged = true;
  Clock::time_point                 m_LastDrawn;

  Drag  m_Drag = Drag::None;
  Point m_DragStart;
  Point m_Pointer;
};
} // namespace cudafilters::viewer

#endif
