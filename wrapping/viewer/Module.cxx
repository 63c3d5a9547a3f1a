#include "wrapping/jobs/Viewer.h"
#include "wrapping/viewer/Window.h"

#include <iostream>
#include <vtkObject.h>

namespace cudafilters::viewer
{
namespace
{
class VtkViewer : public Viewer
{
public:
  ImageFile
  DrawPreview(const Request &   request,
              const ImageFile & before,
              const ImageFile & after,
              const Totals &    totals) const override
  {
    constexpr int width = 1400;
    constexpr int footer = 32;
    Comparison    comparison(before, request.window);
    comparison.SetAfter(after, request);

    const int height = comparison.HeightFor(width);
    Canvas    canvas(width, height + footer);
    comparison.Draw(canvas, { 0, 0, width, height });
    const std::filesystem::path name =
      (request.input.has_filename() ? request.input : request.input.parent_path()).filename();
    const Font dim{ 14, palette::Dim };
    canvas.Write(
      name.string() + ", " + before.Describe(), { 10, height + footer / 2 }, Align::Left, dim, width / 2 - 20);
    canvas.Write(
      DescribeRun(request, totals), { width / 2 + 12, height + footer / 2 }, Align::Left, dim, width / 2 - 20);

    ImageFile picture = ImageFile::Of(canvas.Pixels());
    picture.pixelKind = itk::IOPixelEnum::RGB;
    return picture;
  }

  void
  Show(const Request & request, const ImageFile & image) const override
  {
    Screen screen(request, image);
    ShowInWindow(screen);
    if (const std::string command = screen.Command(); !command.empty())
    {
      std::cout << command << '\n';
    }
  }
};
} // namespace
} // namespace cudafilters::viewer

const cudafilters::jobs::Viewer *
CudaFiltersViewer()
{
  vtkObject::GlobalWarningDisplayOff(); // What matters is reported in one line.
  static const cudafilters::viewer::VtkViewer viewer;
  return &viewer;
}
