// From an ITK reader through a CUDA filter to a VTK volume rendering.
// Usage: render-volume CT.nrrd [PICTURE.png]. Without a picture to write, it opens a window.
#include "itkCudaMedianImageFilter.h"
#include "itkImageFileReader.h"
#include "itkNrrdImageIO.h"
#include "vtkCudaImageFilter.h"

#include <vtkCamera.h>
#include <vtkColorTransferFunction.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkNew.h>
#include <vtkPNGWriter.h>
#include <vtkPiecewiseFunction.h>
#include <vtkRenderWindow.h>
#include <vtkRenderWindowInteractor.h>
#include <vtkRenderer.h>
#include <vtkVolume.h>
#include <vtkVolumeProperty.h>
#include <vtkWindowToImageFilter.h>

int
main(int argc, char ** argv)
try
{
  if (argc < 2)
  {
    throw std::invalid_argument("usage: render-volume CT.nrrd [PICTURE.png]");
  }
  using ImageType = itk::Image<short, 3>;
  const auto reader = itk::ImageFileReader<ImageType>::New();
  reader->SetImageIO(itk::NrrdImageIO::New());
  reader->SetFileName(argv[1]);
  reader->Update();

  const auto median = itk::CudaMedianImageFilter<ImageType, ImageType>::New();
  median->SetRadius(1);
  const vtkNew<vtkCudaImageFilter> denoise;
  denoise->SetFilter(median);
  denoise->SetInputITKImage(reader->GetOutput());

  const vtkNew<vtkGPUVolumeRayCastMapper> mapper;
  mapper->SetInputConnection(denoise->GetOutputPort());
  const vtkNew<vtkPiecewiseFunction> opacity;
  opacity->AddSegment(150, 0, 400, 0.9); // Hounsfield units.
  const vtkNew<vtkColorTransferFunction> color;
  color->AddRGBSegment(150, 0.8, 0.5, 0.4, 400, 1, 0.97, 0.9);
  const vtkNew<vtkVolume> bone;
  bone->SetMapper(mapper);
  bone->GetProperty()->SetScalarOpacity(opacity);
  bone->GetProperty()->SetColor(color);
  bone->GetProperty()->SetInterpolationTypeToLinear();
  bone->GetProperty()->ShadeOn();

  const vtkNew<vtkRenderer> renderer;
  renderer->AddVolume(bone);
  renderer->GetActiveCamera()->SetPosition(0, -1, 0); // From the front, with the head up.
  renderer->GetActiveCamera()->SetViewUp(0, 0, 1);
  renderer->ResetCamera();
  const vtkNew<vtkRenderWindow> window;
  window->AddRenderer(renderer);
  window->SetSize(600, 600);
  window->SetOffScreenRendering(argc > 2 ? 1 : 0);
  window->Render();
  std::cout << "The median ran on " << median->GetLastRun() << '\n';

  if (argc > 2)
  {
    const vtkNew<vtkWindowToImageFilter> picture;
    picture->SetInput(window);
    const vtkNew<vtkPNGWriter> writer;
    writer->SetInputConnection(picture->GetOutputPort());
    writer->SetFileName(argv[2]);
    writer->Write();
    return 0;
  }
  const vtkNew<vtkRenderWindowInteractor> interactor;
  interactor->SetRenderWindow(window);
  interactor->Start();
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
