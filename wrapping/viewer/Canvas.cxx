#include "wrapping/viewer/Canvas.h"

#include <cmath>
#include <vtkFreeTypeTools.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkStdString.h>
#include <vtkTextProperty.h>

namespace cudafilters::viewer
{
namespace
{
constexpr int DotsPerInch = 72; // Makes a point one pixel.

vtkNew<vtkTextProperty>
StyleOf(const Font & font)
{
  vtkNew<vtkTextProperty> style;
  style->SetFontSize(font.size);
  style->SetBold(font.isBold ? 1 : 0);
  return style;
}

/** Opacities in the fourth channel, with y upwards from the bottom of the line. */
vtkNew<vtkImageData>
Rasterize(const std::string & text, const Font & font)
{

  vtkNew<vtkImageData> glyphs;
  vtkFreeTypeTools::GetInstance()->RenderString(StyleOf(font), text, DotsPerInch, glyphs);
  return glyphs;
}

/** Cuts only between the characters of UTF-8. */
std::string
Shortened(const std::string & text, const Font & font, int room)
{
  const auto startOfCharacter = [&](std::size_t at) {
    while (at > 0 && (text[at] & 0xC0) == 0x80)
    {
      --at;
    }
    return at;
  };
  std::string line = text;
  for (std::size_t kept = text.size() / 2; kept > 0 && Canvas::WidthOf(line, font) > room; kept = kept * 9 / 10)
  {
    line = text.substr(0, startOfCharacter(kept)) + "..." + text.substr(startOfCharacter(text.size() - kept));
  }
  return line;
}
} // namespace

Canvas::Canvas(int width, int height)
  : m_Pixels(AnyImage{ { PixelType::UInt8, 3 }, 2, { {}, { width, height, 1 } } }.Allocated())
{
  std::fill_n(m_Pixels.Data<Color>(), Volume(m_Pixels.region.Size()), palette::Background);
}

void
Canvas::Blend(const Point & point, const Color & color, double opacity)
{
  const Index & size = m_Pixels.region.end;
  if (0 <= point.x && point.x < size.x && 0 <= point.y && point.y < size.y)
  {
    Color & pixel = m_Pixels.Data<Color>()[point.y * size.x + point.x];
    for (std::size_t i = 0; i < pixel.size(); ++i)
    {
      pixel[i] = static_cast<std::uint8_t>(pixel[i] + (color[i] - pixel[i]) * opacity);
    }
  }
}

void
Canvas::Fill(const Box & box, const Color & color, int cornerRadius)
{
  for (int y = box.top; y < box.Bottom(); ++y)
  {
    for (int x = box.left; x < box.Right(); ++x)
    {
      const int dx = std::max({ box.left + cornerRadius - x, x + 1 + cornerRadius - box.Right(), 0 });
      const int dy = std::max({ box.top + cornerRadius - y, y + 1 + cornerRadius - box.Bottom(), 0 });
      Blend(
        { x, y }, color, dx * dy == 0 ? 1 : std::clamp(cornerRadius + 0.5 - std::hypot(dx - 0.5, dy - 0.5), 0.0, 1.0));
    }
  }
}

void
Canvas::Write(const std::string & text, const Point & anchor, Align align, const Font & font, int room)
{
  if (text.empty())
  {
    return;
  }
  const std::string line = Shortened(text, font, room);
  const int         width = WidthOf(line, font);
  const Point       start{ anchor.x - (align == Align::Left     ? 0
                                       : align == Align::Center ? width / 2
                                                                : width),
                           anchor.y + font.size * 3 / 5 };

  const vtkNew<vtkImageData> glyphs = Rasterize(line, font);
  const int *                extent = glyphs->GetExtent();
  const auto *               pixels = static_cast<const std::uint8_t *>(glyphs->GetScalarPointer());
  const auto                 stamp = [&](const Point & shift, const Color & color) {
    const std::uint8_t * pixel = pixels;
    for (int y = extent[2]; y <= extent[3]; ++y)
    {
      for (int x = extent[0]; x <= extent[1]; ++x, pixel += 4)
      {
        Blend({ start.x + shift.x + x, start.y + shift.y - y }, color, pixel[3] / 255.0);
      }
    }
  };
  if (pixels == nullptr) // The text is not UTF-8.
  {
    return;
  }
  if (font.hasShadow)
  {
    for (const Point & shift : { Point{ 1, 1 }, Point{ -1, 0 }, Point{ 0, -1 }, Point{ 1, 0 }, Point{ 0, 1 } })
    {
      stamp(shift, palette::Black);
    }
  }
  stamp({}, font.color);
}

int
Canvas::WidthOf(const std::string & text, const Font & font)
{

  std::array<int, 4> bounds{};
  vtkFreeTypeTools::GetInstance()->GetBoundingBox(StyleOf(font), text, DotsPerInch, bounds.data());
  return bounds[1] - bounds[0];
}
} // namespace cudafilters::viewer
