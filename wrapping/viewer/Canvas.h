#ifndef cudafilters_Canvas_h
#define cudafilters_Canvas_h

#include "wrapping/jobs/Request.h"

#include <array>

namespace cudafilters::viewer
{
using namespace jobs; // NOLINT(google-build-using-namespace)

using Color = std::array<std::uint8_t, 3>;

namespace palette
{
constexpr Color Black{ 0, 0, 0 };
constexpr Color Background{ 22, 24, 28 };
constexpr Color Raised{ 48, 52, 60 };
constexpr Color Dim{ 150, 156, 166 };
constexpr Color Bright{ 234, 236, 240 };
constexpr Color Accent{ 96, 176, 255 };
constexpr Color Annotation{ 244, 200, 96 };
} // namespace palette

/** From the top left. */
struct Point
{
  int x = 0;
  int y = 0;
};

struct Box
{
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  int
  Right() const
  {
    return left + width;
  }
  int
  Bottom() const
  {
    return top + height;
  }
  Point
  Center() const
  {
    return { left + width / 2, top + height / 2 };
  }
  bool
  Has(const Point & point) const
  {
    return left <= point.x && point.x < Right() && top <= point.y && point.y < Bottom();
  }
};

enum class Align : std::uint8_t
{
  Left,
  Center,
  Right
};

struct Font
{
  int   size = 14;
  Color color = palette::Bright;
  bool  isBold = false;

  /** Keeps text legible on any image. */
  bool hasShadow = false;
};

/** A picture in host memory. The window and the preview show the same one, and the preview needs no OpenGL. */
class Canvas
{
public:
  Canvas(int width, int height);

  /** Points outside are left out. */
  void
  Blend(const Point & point, const Color & color, double opacity = 1);

  void
  Fill(const Box & box, const Color & color, int cornerRadius = 0);

  /** One line, with the middle of its capitals at `anchor`. A line wider than `room` loses its middle. */
  void
  Write(const std::string & text, const Point & anchor, Align align, const Font & font, int room = 1 << 20);

  static int
  WidthOf(const std::string & text, const Font & font);

  /** Shares the pixels. */
  const AnyImage &
  Pixels() const
  {
    return m_Pixels;
  }

private:
  AnyImage m_Pixels;
};
} // namespace cudafilters::viewer

#endif
