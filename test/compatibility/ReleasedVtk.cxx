#include "itkCudaMedianImageFilter.h"
#include "vtkCudaImageFilter.h"

#include <vtkNew.h>

int
main()
try
{
  using Image = itk::Image<float, 3>;
  const auto image = Image::New();
  image->SetRegions(Image::SizeType::Filled(5));
  image->Allocate();
  image->FillBuffer(3);
  image->SetPixel({ 2, 2, 2 }, 9);

  const auto                       median = itk::CudaMedianImageFilter<Image, Image>::New();
  const vtkNew<vtkCudaImageFilter> algorithm;
  algorithm->SetFilter(nullptr);
  algorithm->SetFilter(median);
  algorithm->SetInputITKImage(image.GetPointer());
  algorithm->Update();
  const bool isRight = algorithm->GetOutput()->GetScalarComponentAsDouble(2, 2, 2, 0) == 3;
  return isRight && algorithm->GetFilter() == median && median->GetLastRun().ranOnGpu ? 0 : 1;
}
catch (const std::exception &)
{
  return 1;
}
